package io.github.camelselective.benchmarks;

import static java.util.Objects.requireNonNull;

import io.github.camelselective.testkit.JmsBroker;
import io.github.camelselective.testkit.JmsClient;
import io.github.camelselective.testkit.Loopback;
import jakarta.jms.JMSException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.camel.component.jms.JmsComponent;
import org.jspecify.annotations.Nullable;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.TearDown;

/** Pushdown and the guard beside plain camel-jms, with 2 KB messages over loopback TCP. */
@SuppressWarnings("NullAway.Init")
public class JmsBenchmark extends Race {
    private static final int PUBLISHED = 10_000;
    private static final int QUEUED = 4_000;

    @Param({"ARTEMIS", "CLASSIC"})
    public JmsBroker.Kind kind;

    private JmsBroker broker;
    private JmsClient client;
    private final Map<String, Contender> contenders = new HashMap<>();

    private record Contender(Consumers consumers, @Nullable CountingProxy proxy) {}

    @Setup
    public void start() throws JMSException {
        new Consumers().close();
        broker = kind.start();
        client = new JmsClient(broker.connectionFactory());
    }

    /** From the first send until the last wanted message has been through the route. */
    @Benchmark
    public void fivePercentWanted(Totals totals) throws Exception {
        Contender selective = contender("selective:jms:topic:selective?sql=region = 'TW'", true);
        Contender handWritten = contender("jms:topic:handWritten?selector=region = 'TW'", true);
        Contender filter = contender("jms:topic:filter", true);
        takeTurns(
                () -> totals.selectiveMillis = publish("selective", selective),
                () -> totals.handWrittenMillis = publish("handWritten", handWritten),
                () -> totals.filterMillis = publish("filter", filter));
        totals.selectiveBytes = requireNonNull(selective.proxy()).takeReceived();
        totals.handWrittenBytes = requireNonNull(handWritten.proxy()).takeReceived();
        totals.filterBytes = requireNonNull(filter.proxy()).takeReceived();
    }

    /** Draining a backlog, against the fastest transacted set-up of camel-jms. */
    @Benchmark
    public void allWanted(Totals totals) throws Exception {
        Contender guarded = contender("selective:jms:queue:guarded?ruleSet=#rules&rule=tw", false);
        Contender plain = contender("jms:queue:plain?transacted=true&lazyCreateTransactionManager=false", false);
        takeTurns(
                () -> totals.selectiveMillis = drain("guarded", guarded),
                () -> totals.handWrittenMillis = drain("plain", plain));
    }

    private double publish(String topic, Contender contender) throws Exception {
        List<Map<String, String>> messages = Consumers.fivePercentWanted(PUBLISHED);
        return millis(() -> {
            client.send("topic:" + topic, Consumers.BODY, messages);
            contender.consumers().await(PUBLISHED / 20);
        });
    }

    private double drain(String queue, Contender contender) throws Exception {
        contender.consumers().hold();
        client.send(queue, Consumers.BODY, Consumers.allWanted(QUEUED));
        return millis(() -> contender.consumers().await(QUEUED));
    }

    private Contender contender(String uri, boolean countingBytes) throws Exception {
        Contender known = contenders.get(uri);
        if (known != null) {
            return known;
        }
        CountingProxy proxy = countingBytes
                ? new CountingProxy(java.net.URI.create(broker.url()).getPort())
                : null;
        Consumers consumers = new Consumers();
        String url = proxy == null ? broker.url() : "tcp://" + Loopback.HOST + ":" + proxy.port();
        consumers.context.addComponent("jms", JmsComponent.jmsComponent(kind.connectionFactory(url)));
        consumers.start(uri, uri.endsWith(":filter"));
        if (consumers.context.getRoutes().get(0).getConsumer()
                        instanceof org.apache.camel.component.jms.JmsConsumer stock
                && stock.getListenerContainer()
                        instanceof org.springframework.jms.listener.DefaultMessageListenerContainer container) {
            org.awaitility.Awaitility.await().until(container::isRegisteredWithDestination);
        }
        Contender contender = new Contender(consumers, proxy);
        contenders.put(uri, contender);
        return contender;
    }

    @TearDown
    public void stop() throws Exception {
        for (Contender contender : contenders.values()) {
            contender.consumers().close();
            if (contender.proxy() != null) {
                contender.proxy().close();
            }
        }
        client.close();
        broker.close();
    }
}
