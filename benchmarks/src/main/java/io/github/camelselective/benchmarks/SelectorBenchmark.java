package io.github.camelselective.benchmarks;

import io.github.camelselective.selector.MessageView;
import io.github.camelselective.selector.Selector;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.TimeUnit;
import org.apache.activemq.artemis.api.core.SimpleString;
import org.apache.activemq.artemis.selector.filter.Filterable;
import org.apache.activemq.command.ActiveMQMessage;
import org.apache.activemq.filter.MessageEvaluationContext;
import org.apache.activemq.filter.NonCachedMessageEvaluationContext;
import org.apache.rocketmq.filter.expression.EvaluationContext;
import org.apache.rocketmq.filter.expression.Expression;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.Warmup;

/**
 * The time to test one three-condition selector against headers in a {@code HashMap}, beside the engines of Artemis,
 * ActiveMQ Classic and RocketMQ. Each call is of another of 300 selectors, and the message changes after each round.
 *
 * <p>Every engine gets a map with the key type that it asks for, so none pays for an adapter's conversion. Keys and
 * values are copies, as after decoding, so none wins by comparing references.
 */
@State(Scope.Thread)
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.NANOSECONDS)
@OperationsPerInvocation(SelectorBenchmark.SELECTORS)
@Warmup(iterations = 3, time = 1)
@Measurement(iterations = 5, time = 1)
@Fork(2)
public class SelectorBenchmark {
    static final int SELECTORS = 300;

    private static final int MESSAGES = 256;
    private static final List<String> TAGS = List.of("created", "paid", "packed", "shipped", "delivered", "refunded");
    private static final List<String> REGIONS =
            List.of("eu-west", "eu-north", "us-east", "us-west", "latam", "apac", "india", "africa");

    /** Whether the three conditions are in any order, or always in the best one for an engine that goes left to right. */
    @Param({"shuffled", "best"})
    public String order = "";

    private final Selector[] ours = new Selector[SELECTORS];
    private final org.apache.activemq.artemis.selector.filter.BooleanExpression[] artemis =
            new org.apache.activemq.artemis.selector.filter.BooleanExpression[SELECTORS];
    private final org.apache.activemq.filter.BooleanExpression[] classic =
            new org.apache.activemq.filter.BooleanExpression[SELECTORS];
    private final Expression[] rocketmq = new Expression[SELECTORS];

    private final MessageView[] ourMessages = new MessageView[MESSAGES];
    private final Filterable[] artemisMessages = new Filterable[MESSAGES];
    private final MessageEvaluationContext[] classicMessages = new MessageEvaluationContext[MESSAGES];
    private final EvaluationContext[] rocketmqMessages = new EvaluationContext[MESSAGES];
    private int round;

    @Setup
    public void setUp() throws Exception {
        Random random = new Random(1);
        for (int i = 0; i < SELECTORS; i++) {
            String sql = sql(random);
            ours[i] = Selector.parse(sql);
            artemis[i] = org.apache.activemq.artemis.selector.impl.SelectorParser.parse(sql);
            classic[i] = org.apache.activemq.selector.SelectorParser.parse(sql);
            rocketmq[i] = org.apache.rocketmq.filter.parser.SelectorParser.parse(sql);
        }
        for (int i = 0; i < MESSAGES; i++) {
            Map<String, Object> headers = headers(random, i);
            ourMessages[i] = headers::get;
            artemisMessages[i] = ArtemisMessage.of(headers);
            classicMessages[i] = classicMessage(headers);
            rocketmqMessages[i] = new RocketMqMessage(headers);
        }
        requireAgreement();
    }

    @Benchmark
    public int selective() {
        MessageView message = ourMessages[nextMessage()];
        int matches = 0;
        for (Selector selector : ours) {
            matches += selector.matches(message) ? 1 : 0;
        }
        return matches;
    }

    @Benchmark
    public int artemis() throws Exception {
        Filterable message = artemisMessages[nextMessage()];
        int matches = 0;
        for (var selector : artemis) {
            matches += selector.matches(message) ? 1 : 0;
        }
        return matches;
    }

    @Benchmark
    public int classic() throws Exception {
        MessageEvaluationContext message = classicMessages[nextMessage()];
        int matches = 0;
        for (var selector : classic) {
            matches += selector.matches(message) ? 1 : 0;
        }
        return matches;
    }

    @Benchmark
    public int rocketmq() throws Exception {
        EvaluationContext message = rocketmqMessages[nextMessage()];
        int matches = 0;
        for (Expression selector : rocketmq) {
            matches += Boolean.TRUE.equals(selector.evaluate(message)) ? 1 : 0;
        }
        return matches;
    }

    private int nextMessage() {
        return round++ & (MESSAGES - 1);
    }

    private void requireAgreement() throws Exception {
        for (int s = 0; s < SELECTORS; s++) {
            for (int m = 0; m < MESSAGES; m++) {
                boolean answer = ours[s].matches(ourMessages[m]);
                if (artemis[s].matches(artemisMessages[m]) != answer
                        || classic[s].matches(classicMessages[m]) != answer
                        || Boolean.TRUE.equals(rocketmq[s].evaluate(rocketmqMessages[m])) != answer) {
                    throw new IllegalStateException("The engines disagree about " + ours[s] + " on message " + m);
                }
            }
        }
    }

    private String sql(Random random) {
        int tag = random.nextInt(TAGS.size());
        List<String> terms = Arrays.asList(
                "region = '" + pick(REGIONS, random) + "'",
                "tag IN ('" + TAGS.get(tag) + "', '" + TAGS.get((tag + 1) % TAGS.size()) + "')",
                "amount > " + random.nextInt(1_000_000));
        if (order.equals("shuffled")) {
            Collections.shuffle(terms, random);
        }
        return String.join(" AND ", terms);
    }

    private static Map<String, Object> headers(Random random, int number) {
        Map<String, Object> headers = new HashMap<>();
        headers.put(copy("orderId"), "o-" + number);
        headers.put(copy("tag"), copy(pick(TAGS, random)));
        headers.put(copy("region"), copy(pick(REGIONS, random)));
        headers.put(copy("merchant"), "m-" + random.nextInt(100));
        headers.put(copy("amount"), random.nextInt(1_000_000));
        headers.put(copy("quantity"), 1 + random.nextInt(10));
        headers.put(copy("vip"), random.nextInt(7) == 0);
        return headers;
    }

    private static String pick(List<String> values, Random random) {
        return values.get(random.nextInt(values.size()));
    }

    private static String copy(String text) {
        return new String(text.getBytes(StandardCharsets.UTF_8), StandardCharsets.UTF_8);
    }

    private static MessageEvaluationContext classicMessage(Map<String, Object> headers) {
        MessageEvaluationContext context = new NonCachedMessageEvaluationContext();
        context.setMessageReference(new ActiveMQMessage() {
            @Override
            public Object getProperty(String name) {
                return headers.get(name);
            }
        });
        return context;
    }

    public record ArtemisMessage(Map<SimpleString, Object> headers) implements Filterable {
        public static ArtemisMessage of(Map<String, Object> headers) {
            Map<SimpleString, Object> converted = new HashMap<>();
            headers.forEach((name, value) -> converted.put(SimpleString.of(name), value));
            return new ArtemisMessage(converted);
        }

        @Override
        public Object getProperty(SimpleString name) {
            return headers.get(name);
        }

        @Override
        public <T> T getBodyAs(Class<T> type) {
            return null;
        }

        @Override
        public Object getLocalConnectionId() {
            return null;
        }
    }

    public record RocketMqMessage(Map<String, Object> keyValues) implements EvaluationContext {
        @Override
        public Object get(String name) {
            return keyValues.get(name);
        }
    }
}
