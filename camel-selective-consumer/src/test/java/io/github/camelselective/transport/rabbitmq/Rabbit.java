package io.github.camelselective.transport.rabbitmq;

import io.github.camelselective.testkit.RabbitNode;
import io.github.camelselective.transport.ConsumerProcess;
import java.util.List;
import org.apache.camel.CamelContext;

/** Reaches the test run's node from a consumer in another JVM. */
public final class Rabbit implements ConsumerProcess.Installer {
    static List<String> arguments() {
        return List.of(Rabbit.class.getName(), RabbitNode.shared().url());
    }

    @Override
    public void install(CamelContext context, List<String> arguments) {
        RabbitNode.install(context, arguments.get(0));
    }
}
