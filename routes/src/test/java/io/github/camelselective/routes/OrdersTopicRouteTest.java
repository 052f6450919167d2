package io.github.camelselective.routes;

import java.util.Map;
import org.apache.camel.component.mock.MockEndpoint;
import org.junit.jupiter.api.Test;

class OrdersTopicRouteTest extends YamlRouteTestSupport {
    OrdersTopicRouteTest() {
        super("classpath:orders-topic.yaml");
    }

    // A topic keeps order, and each consumer's last message is one it wants, so a stray one would show before it.
    @Test
    void eachConsumerGetsOnlyTheEventsItAskedFor() throws Exception {
        getMockEndpoint("mock:log:loyalty").expectedBodiesReceived("1", "7");
        getMockEndpoint("mock:log:logistics").expectedBodiesReceived("2", "3", "5", "6");
        getMockEndpoint("mock:log:analytics").expectedBodiesReceived("1", "2", "3", "4", "5", "6", "7");
        getMockEndpoint("mock:log:big-spenders").expectedBodiesReceived("6");

        publish("1", "created", "TW", 250);
        publish("2", "paid", "JP", 250);
        publish("3", "delivered", "TW", 250);
        publish("4", "cancelled", "TW", 250);
        publish("5", "paid", "TW", 100);
        publish("6", "paid", "TW", 250);
        publish("7", "created", "JP", 1);

        MockEndpoint.assertIsSatisfied(context);
    }

    @Test
    void anAmountSentAsTextIsComparedAsANumber() throws Exception {
        getMockEndpoint("mock:log:big-spenders").expectedBodiesReceived("large");

        publish("small", "paid", "TW", "99.90");
        publish("large", "paid", "TW", "150.50");

        MockEndpoint.assertIsSatisfied(context);
    }

    private void publish(String id, String tag, String region, Object amount) {
        template.sendBodyAndHeaders("jms:topic:orders", id, Map.of("tag", tag, "region", region, "amount", amount));
    }
}
