package io.github.camelselective.transport.jms;

import static io.github.camelselective.Routes.await;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.camelselective.testkit.Ledger;
import io.github.camelselective.transport.PredictedDeliveries;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class JmsPredictionTest extends OnBothBrokers {
    @Test
    void thePlanTellsWhatTheBrokerDelivers() throws Exception {
        PredictedDeliveries.assertExact(routes, topic, this::publish);
    }

    @Test
    void itAllowsForEncodedNamesAndTheUsersOwnSelector() throws Exception {
        String uri = topic + "selector=zone = 'n'&sql=\"order-type\" = 'retail'";
        routes.consume("a", uri);
        List<Map<String, Object>> messages = List.of(
                ledger.expect(Ledger.NOWHERE, Map.of("zone", "s", "order-type", "retail")),
                ledger.expect(Ledger.NOWHERE, Map.of("zone", "n", "order-type", "b2b")),
                ledger.expect(Ledger.NOWHERE, Map.of("zone", "n")),
                ledger.expect("a", Map.of("zone", "n", "order-type", "retail")));

        messages.forEach(message -> routes.send("jms:topic:" + name, message));

        ledger.await("a");
        await().untilAsserted(() -> assertThat(routes.counts("a").skipped()).isEqualTo(1));
        assertThat(messages)
                .map(message -> routes.plan(uri).delivers().test(message::get))
                .containsExactly(false, false, true, true);
    }
}
