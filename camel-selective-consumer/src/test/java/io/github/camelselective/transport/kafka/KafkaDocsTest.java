package io.github.camelselective.transport.kafka;

import static io.github.camelselective.Routes.await;
import static io.github.camelselective.testkit.Ledger.NOWHERE;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class KafkaDocsTest extends OnKafka {
    private void addExample(int index, String... topics) throws Exception {
        Stream.of(topics).forEach(name -> broker.createTopic(name, 1));
        routes.addYaml(Pattern.compile("```yaml\\R(.*?)```", Pattern.DOTALL)
                .matcher(Files.readString(Path.of("../docs/kafka.md")))
                .results()
                .map(block -> block.group(1))
                .toList()
                .get(index));
    }

    private void pay(String place, int amount, String tier) {
        routes.template()
                .sendBodyAndHeaders(
                        "kafka:payments",
                        "{\"customer\": {\"tier\": \"" + tier + "\"}}",
                        ledger.expect(place, Map.of("tag", "paid", "amount", amount)));
    }

    @Test
    void theFirstExampleSelectsByABinaryNumberAndAField() throws Exception {
        routes.consume("review", "direct:review");
        addExample(0, "payments");

        pay(NOWHERE, 1_000, "basic");
        pay(NOWHERE, 1_001, "gold");
        pay("review", 1_001, "basic");

        ledger.await("review");
        ledger.assertBalanced();
    }

    @Test
    void theManualExampleCommitsItsRecordAndTheSkippedOnes() throws Exception {
        routes.consume("books", "direct:books");
        addExample(1, "ledger");

        broker.publish("ledger", "x", ledger.expect(1, "books", Map.of("tag", "paid")));
        broker.publish("ledger", "x", ledger.expect(2, NOWHERE, Map.of("tag", "created")));

        await().until(() -> broker.committed("books") == 3);
        ledger.assertBalanced();
    }
}
