package io.github.camelselective.transport.rabbitmq;

import io.github.camelselective.transport.PredictedDeliveries;
import org.junit.jupiter.api.Test;

class RabbitPredictionTest extends OnRabbit {
    @Test
    void thePlanTellsWhatTheBrokerDelivers() throws Exception {
        PredictedDeliveries.assertExact(routes, exchange, messages -> publish("", messages));
    }
}
