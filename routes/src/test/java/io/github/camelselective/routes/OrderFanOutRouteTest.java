package io.github.camelselective.routes;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.camelselective.rules.Rule;
import io.github.camelselective.rules.RuleSet;
import java.io.InputStream;
import java.util.List;
import java.util.Map;
import org.apache.camel.component.mock.MockEndpoint;
import org.junit.jupiter.api.Test;

class OrderFanOutRouteTest extends YamlRouteTestSupport {
    private static final Map<String, Object> ORDER = Map.of(
            "tag",
            "paid",
            "region",
            "eu-west",
            "channel",
            "web",
            "category",
            "books",
            "merchant",
            "m-00003",
            "sku",
            "P00007-001",
            "amount",
            250_000,
            "currency",
            "EUR",
            "quantity",
            2,
            "vip",
            false);

    OrderFanOutRouteTest() {
        super("classpath:order-fan-out.yaml");
    }

    // A topic keeps order, so once the last message has arrived, a stray copy of the first would have too.
    @Test
    void anOrderReachesEachOfThe300SubscribersThatWantsItAndNoOther() throws Exception {
        List<Rule> subscribers;
        try (InputStream yaml = getClass().getResourceAsStream("/rules/subscribers.yaml")) {
            subscribers = RuleSet.read(yaml, "subscribers.yaml").rules();
        }
        assertThat(subscribers).hasSize(300);
        assertThat(subscribers)
                .filteredOn(rule -> rule.selector().matches(ORDER::get))
                .hasSizeBetween(5, 30);
        getMockEndpoint("mock:log:unwanted").expectedBodiesReceived("not an order");

        template.sendBodyAndHeaders("jms:topic:orders", "order", ORDER);
        template.sendBody("jms:topic:orders", "not an order");

        MockEndpoint.assertIsSatisfied(context);
        for (Rule subscriber : subscribers) {
            assertThat(getMockEndpoint("mock:" + subscriber.to()).getReceivedCounter())
                    .as(subscriber.name())
                    .isEqualTo(subscriber.selector().matches(ORDER::get) ? 1 : 0);
        }
    }
}
