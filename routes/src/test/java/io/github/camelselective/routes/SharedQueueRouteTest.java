package io.github.camelselective.routes;

import static io.github.camelselective.component.CoverageAssertions.assertCoveredExcept;
import static org.assertj.core.api.Assertions.assertThat;

import org.apache.camel.component.mock.MockEndpoint;
import org.junit.jupiter.api.Test;

class SharedQueueRouteTest extends YamlRouteTestSupport {
    SharedQueueRouteTest() {
        super("classpath:shared-queue.yaml");
    }

    @Test
    void eachRegionGetsItsOrdersAndTheRestAreParked() throws Exception {
        getMockEndpoint("mock:log:taiwan").expectedBodiesReceivedInAnyOrder("tw-1", "tw-2");
        getMockEndpoint("mock:log:japan").expectedBodiesReceivedInAnyOrder("jp-1");

        send("us-1", "US");
        send("tw-1", "TW");
        send("jp-1", "JP");
        send("tw-2", "TW");

        MockEndpoint.assertIsSatisfied(context);
        assertThat(consumer.receiveBody("jms:queue:orders.unclaimed", 10_000)).isEqualTo("us-1");
    }

    @Test
    void onlyUsOrdersCanBeUnclaimed() {
        assertCoveredExcept(context, "classpath:rules/regions.yaml", "region = 'US'");
    }

    @Test
    void ordersWaitWhileTheirConsumerIsStopped() throws Exception {
        context.getRouteController().stopRoute("japan");
        getMockEndpoint("mock:log:taiwan").expectedBodiesReceived("tw-3");
        send("jp-2", "JP");
        send("tw-3", "TW");
        MockEndpoint.assertIsSatisfied(context);

        getMockEndpoint("mock:log:japan").expectedBodiesReceived("jp-2");
        context.getRouteController().startRoute("japan");

        MockEndpoint.assertIsSatisfied(context);
    }

    private void send(String id, String region) {
        template.sendBodyAndHeader("jms:queue:orders", id, "region", region);
    }
}
