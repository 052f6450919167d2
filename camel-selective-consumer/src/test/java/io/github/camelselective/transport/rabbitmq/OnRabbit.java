package io.github.camelselective.transport.rabbitmq;

import com.rabbitmq.client.GetResponse;
import io.github.camelselective.Routes;
import io.github.camelselective.testkit.Ledger;
import io.github.camelselective.testkit.RabbitClient;
import io.github.camelselective.testkit.RabbitNode;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.junit.jupiter.api.AfterEach;

/** Gives each test a Camel context, a native client and a name of its own on the test run's node. */
abstract class OnRabbit {
    static final Map<String, Object> TW = Map.of("region", "TW");
    static final Map<String, Object> JP = Map.of("region", "JP");
    static final Map<String, Object> US = Map.of("region", "US");

    final RabbitNode node = RabbitNode.shared();
    final RabbitClient client = new RabbitClient(node.url());
    final Routes routes = new Routes(context -> RabbitNode.install(context, node.url()));
    final Ledger ledger = routes.ledger;
    final String name = "r" + UUID.randomUUID().toString().substring(0, 8);
    final String exchange = "selective:spring-rabbitmq:" + name + "?";
    final String own = exchange + "ownQueue=" + name + "&";

    @AfterEach
    void disconnect() {
        routes.close();
        client.close();
    }

    /** A consumer of the shared queue, which Camel declares and binds with the key "key". */
    String shared(String type) {
        return exchange + "queues=" + name + "&routingKey=key&arg.queue.durable=true&arg.queue.x-queue-type=" + type
                + "&";
    }

    String ruled(String type) {
        routes.ruleSet("rules", "tw", "region = 'TW'", "jp", "region = 'JP'");
        return shared(type) + "ruleSet=#rules&rule=";
    }

    void publish(String key, List<? extends Map<String, ?>> messages) throws Exception {
        client.publish(name, key, "body", messages);
    }

    List<GetResponse> collect(String reason) {
        List<GetResponse> parked = client.take(name + "." + reason, ledger.expectedAt(reason));
        parked.forEach(
                message -> ledger.record(reason, RabbitClient.headers(message).get(Ledger.ID)));
        return parked;
    }
}
