package io.github.camelselective.benchmarks;

import io.github.camelselective.testkit.RabbitClient;
import io.github.camelselective.testkit.RabbitNode;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.openjdk.jmh.annotations.AuxCounters;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;

/** Pushdown and the guard beside plain camel-spring-rabbitmq, with 2 KB messages on a throwaway node. */
@SuppressWarnings("NullAway.Init")
public class RabbitBenchmark extends Race {
    private static final int PUBLISHED = 10_000;
    private static final int QUEUED = 6_000;
    private static final int ROUTED = 2_000;

    /** The publisher's time for messages that match none of a headers exchange's bindings. */
    @State(Scope.Thread)
    @AuxCounters(AuxCounters.Type.EVENTS)
    public static class BindingCost {
        public double millisAt001;
        public double millisAt010;
        public double millisAt064;
        public double millisAt100;
        public double millisAt300;
    }

    private final Map<String, Consumers> contenders = new HashMap<>();
    private final Set<Integer> bound = new HashSet<>();
    private RabbitClient client;

    @Setup
    public void start() {
        client = new RabbitClient(RabbitNode.shared().url());
    }

    /** Against a queue that is bound by hand to the publisher's own headers exchange. */
    @Benchmark
    public void fivePercentWanted(Totals totals) throws Exception {
        Consumers selective = contender(
                "selective:spring-rabbitmq:selective?exchangeType=fanout&ownQueue=selective&sql=region = 'TW'");
        Consumers handWritten = contender(
                "spring-rabbitmq:handWritten?exchangeType=headers&queues=handWritten&arg.queue.durable=true&arg.binding.region=TW");
        takeTurns(
                () -> totals.selectiveMillis = publish("selective", selective),
                () -> totals.handWrittenMillis = publish("handWritten", handWritten));
    }

    /** Draining a backlog. */
    @Benchmark
    public void allWanted(Totals totals) throws Exception {
        Consumers guarded = contender(
                "selective:spring-rabbitmq:guarded?queues=guarded&arg.queue.durable=true&ruleSet=#rules&rule=tw");
        Consumers plain = contender("spring-rabbitmq:plain?queues=plain&arg.queue.durable=true");
        takeTurns(
                () -> totals.selectiveMillis = drain("guarded", guarded),
                () -> totals.handWrittenMillis = drain("plain", plain));
    }

    @Benchmark
    public void bindings(BindingCost cost) throws Exception {
        takeTurns(
                () -> cost.millisAt001 = route(1),
                () -> cost.millisAt010 = route(10),
                () -> cost.millisAt064 = route(64),
                () -> cost.millisAt100 = route(100),
                () -> cost.millisAt300 = route(300));
    }

    private double route(int bindings) throws Exception {
        String name = "bindings" + bindings;
        if (bound.add(bindings)) {
            client.channel().exchangeDeclare(name, "headers");
            client.declare(name, Map.of());
            for (int i = 0; i < bindings; i++) {
                client.channel()
                        .queueBind(
                                name, name, "", Map.of("x-match", "all-with-x", "region", "other" + i, "tag", "paid"));
            }
        }
        return millis(() -> client.publish(name, "", Consumers.BODY, Consumers.allWanted(ROUTED)));
    }

    private double publish(String exchange, Consumers consumers) throws Exception {
        List<Map<String, String>> messages = Consumers.fivePercentWanted(PUBLISHED);
        return millis(() -> {
            client.publish(exchange, "", Consumers.BODY, messages);
            consumers.await(PUBLISHED / 20);
        });
    }

    private double drain(String exchange, Consumers consumers) throws Exception {
        consumers.hold();
        client.publish(exchange, "", Consumers.BODY, Consumers.allWanted(QUEUED));
        return millis(() -> consumers.await(QUEUED));
    }

    private Consumers contender(String uri) throws Exception {
        Consumers consumers = contenders.get(uri);
        if (consumers == null) {
            consumers = new Consumers();
            RabbitNode.install(consumers.context, RabbitNode.shared().url());
            consumers.start(uri, false);
            contenders.put(uri, consumers);
        }
        return consumers;
    }

    @TearDown
    public void stop() {
        contenders.values().forEach(Consumers::close);
        client.close();
    }
}
