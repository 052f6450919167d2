package io.github.camelselective.benchmarks.router;

import io.github.camelselective.benchmarks.SelectorBenchmark.ArtemisMessage;
import io.github.camelselective.benchmarks.SelectorBenchmark.RocketMqMessage;
import io.github.camelselective.index.SelectorIndex;
import io.github.camelselective.selector.MessageView;
import io.github.camelselective.selector.Selector;
import io.github.camelselective.transport.ExchangeView;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.activemq.artemis.selector.filter.BooleanExpression;
import org.apache.camel.CamelContext;
import org.apache.camel.Exchange;
import org.apache.camel.impl.DefaultCamelContext;
import org.apache.camel.support.DefaultExchange;
import org.apache.rocketmq.filter.expression.Expression;

/** The contenders at finding all matches. Each gets the messages beforehand, in the form that it reads fastest. */
final class Matchers {
    interface Matcher {
        /** The matching rules' numbers, as an {@code int[]} or a collection, for the message of this number. */
        Object match(int message) throws Exception;
    }

    private interface RuleTest<R, M> {
        boolean holds(R rule, M message) throws Exception;
    }

    private Matchers() {}

    /** The contender, once it has given the same matches as asking each of our selectors does. */
    static Matcher checked(String name, Workload workload) throws Exception {
        List<Selector> selectors = workload.sql().stream().map(Selector::parse).toList();
        Matcher matcher = create(name, workload, selectors);
        int checks = Math.min(Workload.MESSAGES, 3_000_000 / selectors.size());
        for (int i = 0; i < checks; i++) {
            Object found = matcher.match(i);
            List<?> actual = found instanceof int[] numbers
                    ? IntStream.of(numbers).boxed().toList()
                    : ((Collection<?>) found).stream().sorted().toList();
            if (!actual.equals(expected(selectors, workload.messages().get(i)))) {
                throw new IllegalStateException(
                        name + " has other matches for " + workload.messages().get(i));
            }
        }
        return matcher;
    }

    static List<Integer> expected(List<Selector> selectors, Map<String, Object> message) {
        return IntStream.range(0, selectors.size())
                .filter(rule -> selectors.get(rule).matches(message::get))
                .boxed()
                .toList();
    }

    private static Matcher create(String name, Workload workload, List<Selector> selectors) throws Exception {
        List<MessageView> views = workload.messages().stream()
                .<MessageView>map(headers -> headers::get)
                .toList();
        return switch (name) {
            case "index" -> indexed(selectors, views);
            case "index-camel" -> indexed(selectors, camelMessages(workload));
            case "scan" -> scan(selectors, views, Selector::matches);
            case "artemis" -> artemis(workload);
            case "rocketmq" -> rocketMq(workload);
            case "event-ruler" -> EventRuler.matcher(workload);
            default -> throw new IllegalArgumentException("There is no contender " + name);
        };
    }

    private static Matcher indexed(List<Selector> selectors, List<MessageView> messages) {
        SelectorIndex index = SelectorIndex.of(selectors);
        return message -> index.all(messages.get(message));
    }

    private static List<MessageView> camelMessages(Workload workload) {
        CamelContext context = new DefaultCamelContext();
        context.start();
        List<MessageView> views = new ArrayList<>();
        for (Map<String, Object> headers : workload.messages()) {
            Exchange exchange = new DefaultExchange(context);
            exchange.getIn().setHeaders(headers);
            views.add(new ExchangeView(exchange));
        }
        return views;
    }

    private static <R, M> Matcher scan(List<R> rules, List<M> messages, RuleTest<R, M> test) {
        int[] found = new int[rules.size()];
        return number -> {
            M message = messages.get(number);
            int count = 0;
            for (int rule = 0; rule < found.length; rule++) {
                if (test.holds(rules.get(rule), message)) {
                    found[count++] = rule;
                }
            }
            return Arrays.copyOf(found, count);
        };
    }

    private static Matcher artemis(Workload workload) throws Exception {
        List<BooleanExpression> rules = new ArrayList<>();
        for (String sql : workload.sql()) {
            rules.add(org.apache.activemq.artemis.selector.impl.SelectorParser.parse(sql));
        }
        List<ArtemisMessage> messages =
                workload.messages().stream().map(ArtemisMessage::of).toList();
        return scan(rules, messages, BooleanExpression::matches);
    }

    private static Matcher rocketMq(Workload workload) throws Exception {
        List<Expression> rules = new ArrayList<>();
        for (String sql : workload.sql()) {
            rules.add(org.apache.rocketmq.filter.parser.SelectorParser.parse(
                    sql.replaceAll("LIKE '([^%']*)%'", "STARTSWITH '$1'")));
        }
        List<RocketMqMessage> messages =
                workload.messages().stream().map(RocketMqMessage::new).toList();
        return scan(rules, messages, (rule, message) -> Boolean.TRUE.equals(rule.evaluate(message)));
    }
}
