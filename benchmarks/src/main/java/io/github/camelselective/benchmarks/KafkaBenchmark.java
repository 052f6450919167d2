package io.github.camelselective.benchmarks;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.ObjectMapper;
import io.github.camelselective.rules.Rule;
import io.github.camelselective.rules.RuleSet;
import io.github.camelselective.selector.MessageView;
import io.github.camelselective.selector.Selector;
import io.github.camelselective.stamp.Stamps;
import io.github.camelselective.testkit.KafkaBroker;
import io.github.camelselective.transport.BodyOnce;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.errors.SerializationException;
import org.apache.kafka.common.serialization.Deserializer;
import org.jspecify.annotations.Nullable;
import org.openjdk.jmh.annotations.AuxCounters;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;

/**
 * A consumer's CPU time for 2 KB JSON records of which 5% are wanted, beside plain camel-kafka that decodes each with
 * Jackson and then filters; and what a stamp saves a consumer that selects by the body.
 */
@SuppressWarnings("NullAway.Init")
public class KafkaBenchmark extends Race {
    private static final int RECORDS = 40_000;
    private static final String TOPIC = "orders";

    /** The first is for TW, and each of the next 19 takes another twentieth of the records. */
    private static final RuleSet BY_BODY = RuleSet.of(IntStream.range(0, 300)
            .mapToObj(i -> new Rule("r" + i, Selector.parse("body.region = '" + (i == 0 ? "TW" : "r" + i) + "'")))
            .toList());

    /** The CPU time of each contender's own threads. */
    @State(Scope.Thread)
    @AuxCounters(AuxCounters.Type.EVENTS)
    public static class Cpu {
        public double selectiveCpuMillis;
        public double filterCpuMillis;
        public double byBodyCpuMillis;
        public double byStampCpuMillis;

        /** What the producer pays, once for all consumers. */
        public double stampingCpuMillis;
    }

    /** The value deserializer of every contender. */
    public static final class Jackson implements Deserializer<Object> {
        private final ObjectMapper mapper = new ObjectMapper();

        @Override
        public Object deserialize(String topic, byte[] data) {
            try {
                return mapper.readValue(data, Map.class);
            } catch (IOException e) {
                throw new SerializationException(e);
            }
        }
    }

    private KafkaBroker broker;
    private int groups;
    private final List<String> orders = new ArrayList<>();
    private final Function<MessageView, Optional<String>> stamper = new Stamps(BY_BODY).writer();

    @Setup
    public void fill() {
        broker = KafkaBroker.shared();
        broker.createTopic(TOPIC, 1);
        List<ProducerRecord<byte[], byte[]>> records = new ArrayList<>();
        for (Map<String, String> headers : Consumers.fivePercentWanted(RECORDS)) {
            String order = order(records.size(), requireNonNull(headers.get("region")));
            Map<String, String> stamped = new HashMap<>(headers);
            stamped.put(Stamps.HEADER, stamp(order));
            orders.add(order);
            records.add(KafkaBroker.record(TOPIC, 0, "o" + records.size(), order, stamped));
        }
        broker.send(records);
    }

    @TearDown
    public void stop() {
        broker.stop();
    }

    private String stamp(String order) {
        return stamper.apply(new BodyOnce() {
                    @Override
                    public @Nullable Object header(String name) {
                        return null;
                    }

                    @Override
                    protected Object rawBody() {
                        return order;
                    }
                })
                .orElseThrow();
    }

    private double stampAll() {
        long before = cpuNanos(List.of(Thread.currentThread()));
        orders.forEach(this::stamp);
        return (cpuNanos(List.of(Thread.currentThread())) - before) / 1e6;
    }

    /** About 2 KB. The region is in the body too, for a contender that selects by {@code body.region}. */
    static String order(int number, String region) {
        StringBuilder json = new StringBuilder("{\"order\":" + number + ",\"region\":\"" + region + "\",\"items\":[");
        for (int i = 0; json.length() < 2_000; i++) {
            json.append(i == 0 ? "" : ",")
                    .append("{\"sku\":\"B" + (number + 31 * i) % 9_973 + "\",\"name\":\"Notebook, A5, dotted, no. " + i)
                    .append("\",\"quantity\":" + (1 + i % 4) + ",\"price\":" + (number + i) % 500 + ".25}");
        }
        return json.append("]}").toString();
    }

    @Benchmark
    public void fivePercentWanted(Cpu cpu) throws Exception {
        String byBody = "selective:kafka:" + TOPIC + "?ruleSet=#byBody&rule=r0&";
        takeTurns(
                () -> cpu.byBodyCpuMillis = drain(byBody, false),
                () -> cpu.byStampCpuMillis = drain(byBody + "useStamp=true&", false),
                () -> cpu.stampingCpuMillis = stampAll(),
                () -> cpu.selectiveCpuMillis = drain("selective:kafka:" + TOPIC + "?sql=region = 'TW'&", false),
                () -> cpu.filterCpuMillis = drain("kafka:" + TOPIC + "?", true));
    }

    /**
     * Reads the whole topic in a new group, with camel-kafka's default options. The time runs from the first wanted
     * record to the last, which leaves out creating the client and joining the group.
     */
    private double drain(String uri, boolean filtering) throws Exception {
        String group = "contender" + ++groups;
        try (Consumers consumers = new Consumers()) {
            consumers.context.getRegistry().bind("byBody", BY_BODY);
            consumers.hold();
            consumers.start(
                    uri + "brokers=" + broker.address() + "&groupId=" + group
                            + "&autoOffsetReset=earliest&pollTimeoutMs=500&valueDeserializer="
                            + Jackson.class.getName(),
                    filtering);
            List<Thread> threads = threadsOnceHeld(group);
            long before = cpuNanos(threads);
            consumers.await(RECORDS / 20);
            return (cpuNanos(threads) - before) / 1e6;
        }
    }

    /** The thread that polls, once the route holds it, and the client's heartbeat thread. None of the broker's. */
    private static List<Thread> threadsOnceHeld(String group) throws InterruptedException {
        long deadline = System.nanoTime() + TimeUnit.MINUTES.toNanos(2);
        while (System.nanoTime() - deadline < 0) {
            List<Thread> threads = Thread.getAllStackTraces().keySet().stream()
                    .filter(thread -> thread.getName().contains("KafkaConsumer[")
                            || thread.getName().endsWith("| " + group))
                    .toList();
            if (threads.stream()
                    .flatMap(thread -> Stream.of(thread.getStackTrace()))
                    .anyMatch(frame -> frame.getClassName().equals(CountDownLatch.class.getName()))) {
                return threads;
            }
            Thread.sleep(20);
        }
        throw new IllegalStateException("No record reached the route of " + group);
    }

    private static long cpuNanos(List<Thread> threads) {
        return threads.stream()
                .mapToLong(thread -> ManagementFactory.getThreadMXBean().getThreadCpuTime(thread.getId()))
                .sum();
    }
}
