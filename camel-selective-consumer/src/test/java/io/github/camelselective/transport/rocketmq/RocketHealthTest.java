package io.github.camelselective.transport.rocketmq;

import static io.github.camelselective.Routes.await;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import org.apache.camel.health.HealthCheck;
import org.apache.rocketmq.remoting.RPCHook;
import org.apache.rocketmq.remoting.RemotingServer;
import org.apache.rocketmq.remoting.protocol.RemotingCommand;
import org.junit.jupiter.api.Test;

class RocketHealthTest extends OnRocket {
    private static final class FailEveryRequest implements RPCHook {
        @Override
        public void doBeforeRequest(String address, RemotingCommand request) {
            throw new IllegalStateException("out of order");
        }

        @Override
        public void doAfterResponse(String address, RemotingCommand request, RemotingCommand response) {}
    }

    @Test
    void aConsumerIsUnhealthyWhileNoBrokerAnswers() throws Exception {
        routes.consume("a", member() + "tags=*");
        publish("a", Map.of());
        assertArrived("a");

        RemotingServer server = rocket.broker().controller().getRemotingServer();
        server.registerRPCHook(new FailEveryRequest());
        try {
            await().untilAsserted(() ->
                    assertThat(routes.health("a").getMessage().orElse("")).contains("No broker", "out of order"));
        } finally {
            server.clearRPCHook();
        }

        await().until(() -> routes.health("a").getState() == HealthCheck.State.UP);
        publish("a", Map.of());
        assertArrived("a");
    }
}
