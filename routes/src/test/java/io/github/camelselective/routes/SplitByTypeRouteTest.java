package io.github.camelselective.routes;

import org.apache.camel.component.mock.MockEndpoint;
import org.junit.jupiter.api.Test;

class SplitByTypeRouteTest extends YamlRouteTestSupport {
    SplitByTypeRouteTest() {
        super("classpath:split-by-type.yaml");
    }

    @Test
    void eachEventEndsOnTheQueueOfItsType() throws Exception {
        String shipment = "{\"type\": \"shipment\"}";
        getMockEndpoint("mock:log:orders").expectedBodiesReceived("1", "5");
        getMockEndpoint("mock:log:payments").expectedBodiesReceived("2", "4");
        getMockEndpoint("mock:log:shipments").expectedBodiesReceived(shipment);
        getMockEndpoint("mock:log:unknown").expectedBodiesReceived("3");

        template.sendBodyAndHeader("jms:queue:events", "1", "type", "order");
        template.sendBodyAndHeader("jms:queue:events", "2", "type", "payment.card");
        template.sendBodyAndHeader("jms:queue:events", "3", "type", "survey");
        template.sendBody("jms:queue:events", shipment);
        template.sendBodyAndHeader("jms:queue:events", "4", "type", "payment.transfer");
        template.sendBodyAndHeader("jms:queue:events", "5", "type", "order");

        MockEndpoint.assertIsSatisfied(context);
    }
}
