package io.github.camelselective.routes;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.camelselective.testkit.RabbitNode;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.apache.camel.CamelContext;
import org.apache.camel.RoutesBuilder;
import org.apache.camel.component.mock.MockEndpoint;
import org.apache.camel.component.springrabbit.SpringRabbitMQComponent;
import org.apache.camel.support.PluginHelper;
import org.apache.camel.support.ResourceHelper;
import org.apache.camel.test.junit5.CamelTestSupport;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.springframework.amqp.rabbit.connection.CachingConnectionFactory;

/** RabbitMQ cannot be embedded. To copy this test, give {@link #connections} the address of a broker for tests. */
class RabbitRouteTest extends CamelTestSupport {
    private static CachingConnectionFactory connections;

    RabbitRouteTest() {
        camelContextConfiguration().withMockEndpoints("log:*");
    }

    @BeforeAll
    static void connect() {
        connections = new CachingConnectionFactory(
                java.net.URI.create(RabbitNode.shared().url()));
    }

    @AfterAll
    static void disconnect() {
        connections.destroy();
    }

    @Override
    protected CamelContext createCamelContext() throws Exception {
        CamelContext camel = super.createCamelContext();
        SpringRabbitMQComponent rabbit = new SpringRabbitMQComponent();
        rabbit.setConnectionFactory(connections);
        camel.addComponent("spring-rabbitmq", rabbit);
        return camel;
    }

    @Override
    protected RoutesBuilder[] createRouteBuilders() throws Exception {
        return PluginHelper.getRoutesLoader(context)
                .findRoutesBuilders(ResourceHelper.resolveMandatoryResource(context, "classpath:rabbitmq.yaml"))
                .toArray(RoutesBuilder[]::new);
    }

    @Test
    void eachConsumerGetsItsOrdersAndTheRestAreParked() throws Exception {
        getMockEndpoint("mock:log:logistics").expectedBodiesReceived("tw-paid", "jp-paid");
        getMockEndpoint("mock:log:taiwan").expectedBodiesReceivedInAnyOrder("tw-created", "tw-paid");
        getMockEndpoint("mock:log:japan").expectedBodiesReceived("jp-paid");

        send("us-paid", "US", "paid");
        send("tw-created", "TW", "created");
        send("tw-paid", "TW", "paid");
        send("jp-paid", "JP", "paid");

        MockEndpoint.assertIsSatisfied(context, 30, TimeUnit.SECONDS);
        assertThat(new org.springframework.amqp.rabbit.core.RabbitTemplate(connections)
                        .receiveAndConvert("orders.regions.unclaimed", 30_000))
                .isEqualTo("us-paid");
    }

    private void send(String id, String region, String tag) {
        template.sendBodyAndHeaders("spring-rabbitmq:orders", id, Map.of("region", region, "tag", tag));
    }
}
