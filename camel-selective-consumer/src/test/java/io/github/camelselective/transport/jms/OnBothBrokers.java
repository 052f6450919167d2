package io.github.camelselective.transport.jms;

import io.github.camelselective.Routes;
import io.github.camelselective.testkit.JmsBroker;
import io.github.camelselective.testkit.JmsClient;
import io.github.camelselective.testkit.Ledger;
import jakarta.jms.JMSException;
import jakarta.jms.Message;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;

/** Runs each test of a subclass on Artemis and on Classic, with a Camel context and a queue name of its own. */
@ParameterizedClass(name = "{0}")
@EnumSource(JmsBroker.Kind.class)
abstract class OnBothBrokers {
    static final Map<String, Object> TW = Map.of("region", "TW");
    static final Map<String, Object> JP = Map.of("region", "JP");
    static final Map<String, Object> US = Map.of("region", "US");
    private static final AtomicInteger NAMES = new AtomicInteger();

    @Parameter
    JmsBroker.Kind kind;

    JmsBroker broker;
    JmsClient client;
    Routes routes;
    Ledger ledger;
    String name;
    String queue;
    String topic;

    @BeforeEach
    void connect() throws JMSException {
        broker = Brokers.of(kind);
        client = new JmsClient(broker.connectionFactory());
        routes = new Routes(context -> Brokers.install(context, broker.connectionFactory()));
        ledger = routes.ledger;
        name = "orders" + NAMES.incrementAndGet();
        queue = "selective:jms:queue:" + name + "?";
        topic = "selective:jms:topic:" + name + "?";
    }

    @AfterEach
    void disconnect() throws JMSException {
        routes.close();
        client.close();
    }

    /** TW and JP, in a form that the broker can filter or in one that it cannot. */
    String rules(boolean pushable) {
        String region = pushable ? "region" : "UPPER(region)";
        routes.ruleSet("rules", "tw", region + " = 'TW'", "jp", region + " = 'JP'");
        return queue + "ruleSet=#rules&rule=";
    }

    void enqueue(List<? extends Map<String, ?>> messages) throws JMSException {
        client.send(name, "body", messages);
    }

    void publish(List<? extends Map<String, ?>> messages) throws JMSException {
        client.send("topic:" + name, "body", messages);
    }

    List<Message> collect(String reason) throws JMSException {
        List<Message> parked = client.take(name + "." + reason, ledger.expectedAt(reason));
        for (Message message : parked) {
            ledger.record(reason, message.getStringProperty(Ledger.ID));
        }
        return parked;
    }

    void restart() throws JMSException {
        client.close();
        broker.restart();
        client = new JmsClient(broker.connectionFactory());
    }

    void assertSettled() {
        Routes.await()
                .until(() ->
                        broker.depth(name) + broker.depth(name + ".unclaimed") + broker.depth(name + ".failed") == 0);
        ledger.assertBalanced();
    }
}
