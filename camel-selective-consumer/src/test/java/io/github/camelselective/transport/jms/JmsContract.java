package io.github.camelselective.transport.jms;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.camelselective.guard.Fingerprint;
import io.github.camelselective.selector.Selector;
import io.github.camelselective.selector.tree.Comparison;
import io.github.camelselective.testkit.JmsBroker;
import io.github.camelselective.testkit.JmsClient;
import io.github.camelselective.transport.DurableSharedQueueContract;
import jakarta.jms.JMSException;
import jakarta.jms.Message;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.camel.CamelContext;
import org.junit.jupiter.api.Test;

/** The contract on one kind of JMS broker. */
abstract class JmsContract extends DurableSharedQueueContract {
    private final JmsBroker broker;

    JmsContract(JmsBroker.Kind kind) {
        this.broker = Brokers.of(kind);
    }

    @Override
    protected void install(CamelContext context) {
        Brokers.install(context, broker.connectionFactory());
    }

    @Override
    protected String subscriber(String channel, String subscription, boolean durable) {
        return "selective:jms:topic:" + channel + "?"
                + (durable
                        ? "pushdown=off&clientId=" + subscription + "&durableSubscriptionName=" + subscription + "&"
                        : "");
    }

    @Override
    protected void publish(String channel, List<? extends Map<String, ?>> messages) throws JMSException {
        enqueue("topic:" + channel, "not JSON", messages);
    }

    @Override
    protected long brokerObjects(String channel) throws Exception {
        return broker.objects();
    }

    @Override
    protected String competitor(String queue) {
        return "selective:jms:queue:" + queue + "?";
    }

    @Override
    protected void enqueue(String queue, String body, List<? extends Map<String, ?>> messages) throws JMSException {
        try (JmsClient client = new JmsClient(broker.connectionFactory())) {
            client.send(queue, body, messages);
        }
    }

    @Override
    protected long depth(String queue) {
        return broker.depth(queue);
    }

    @Override
    protected List<Map<String, Object>> take(String queue, long count) throws JMSException {
        try (JmsClient client = new JmsClient(broker.connectionFactory())) {
            List<Map<String, Object>> headers = new ArrayList<>();
            for (Message message : client.take(queue, count)) {
                headers.add(JmsClient.properties(message));
            }
            return headers;
        }
    }

    @Override
    protected List<String> processArguments() {
        return Brokers.arguments(broker);
    }

    @Override
    protected void restartBroker() {
        broker.restart();
    }

    /** The marks of both consumers, so that only the sweeper is given the message. */
    @Override
    protected List<String> markNames() {
        List<String> names =
                new ArrayList<>(List.of(Marks.MESSAGE_ID, Marks.TIMESTAMP, Marks.REPLAY, Marks.DECLINED + "v9"));
        for (String region : List.of("TW", "JP")) {
            names.add(Marks.DECLINED + Fingerprint.of(name, Selector.parse("UPPER(region) = '" + region + "'"), "tag"));
        }
        return names;
    }

    @Test
    void pushdownIsASupersetOnValuesThatBrokersGetWrong() throws Exception {
        List<Object> values = List.of(
                Double.NaN,
                Float.NaN,
                Double.POSITIVE_INFINITY,
                -0.0,
                -0.0f,
                0.0,
                0,
                0.1f,
                0.1,
                (short) 2,
                (byte) 2,
                2L,
                2f,
                true,
                "",
                "0",
                "2",
                "PERSISTENT",
                "DURABLE",
                "JMSPriority",
                "a\nb",
                "a\\b",
                "[a]",
                "a.b",
                "a_b",
                "a%!",
                "📦",
                "''");
        List<Map<String, Object>> messages = new ArrayList<>(List.of(Map.of()));
        values.forEach(value -> messages.add(Map.of("a", value)));
        List<String> leaves = new ArrayList<>();
        for (Comparison operator : Comparison.values()) {
            Stream.of("0", "2", "0.1").forEach(number -> leaves.add("a " + operator.symbol() + " " + number));
        }
        leaves.addAll(List.of(
                "a IN (0, 2)",
                "a",
                "a = ''",
                "a <> '2'",
                "a = 'PERSISTENT'",
                "a IN ('JMSPriority', '2')",
                "a = ''''''",
                "a LIKE 'a_b'",
                "a LIKE 'a\\b'",
                "a LIKE '[a]'",
                "a LIKE 'a.%'",
                "a LIKE '_'",
                "a CONTAINS '_'",
                "a ENDSWITH '%!'"));
        List<Selector> selectors = new ArrayList<>();
        for (String leaf : leaves) {
            selectors.add(Selector.parse(null, leaf, "tag", true));
            selectors.add(Selector.parse(null, "NOT (" + leaf + ")", "tag", true));
        }
        long[] totals = new long[3];

        compare(selectors, messages, totals);

        assertThat(totals[2]).isPositive();
    }
}
