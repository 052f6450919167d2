package io.github.camelselective.transport.sqs;

import static io.github.camelselective.Routes.await;
import static org.assertj.core.api.Assertions.assertThat;
import static software.amazon.awssdk.services.sqs.model.MessageSystemAttributeName.MESSAGE_DEDUPLICATION_ID;
import static software.amazon.awssdk.services.sqs.model.MessageSystemAttributeName.MESSAGE_GROUP_ID;

import io.github.camelselective.transport.Journal;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.camel.component.aws2.sqs.Sqs2MessageHelper;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Version 1 of the journal's tags and of a copy that is set aside. Add samples here, and never change one. */
class SqsFormatsTest extends OnMoto {
    private static final String STREAK_S1_OF_ORDERS = "selective:v1:3b0276403b2499c6:bc9d4ec4625040a0";

    private void tag(String url, Map<String, String> tags) {
        moto.sqs().tagQueue(request -> request.queueUrl(url).tags(tags));
    }

    private Map<String, String> tags(String url) {
        return moto.sqs().listQueueTags(request -> request.queueUrl(url)).tags();
    }

    @Test
    void aCopyThatAnEarlierRunSetAsideIsReplayedAndItsTagRemoved() throws Exception {
        String failed = moto.queue(name);
        tag(failed, Map.of(STREAK_S1_OF_ORDERS, Instant.now().getEpochSecond() + ":czE", "team", "1:czE"));
        send(name, "body", ledger.expect(1, "a", Map.of("selectiveStreak", "s1", "selectiveReason", "failed")));
        var id = Sqs2MessageHelper.toMessageAttributeValue(
                ledger.expect("a", Map.of()).get("id"));
        moto.sqs()
                .sendMessage(request -> request.queueUrl(failed)
                        .messageBody("body")
                        .messageAttributes(Map.of("id", id))
                        .messageGroupId("selectiveStreak:s1:0b0f6d3e-5a0c-4a53-9d0e-2f3c1c7a9b11"));

        routes.consume("a", plain("orders") + "failedQueue=" + name);

        settle();
        await().untilAsserted(() -> assertThat(tags(failed)).containsOnlyKeys("team"));
    }

    @Test
    void aLineOfAnyTextFitsATagAndExpires() throws Exception {
        String url = moto.queue(name);
        long expired = Instant.now().minus(Journal.LIFETIME).getEpochSecond() - 1;
        tag(url, Map.of(STREAK_S1_OF_ORDERS, expired + ":czE"));
        Journal journal = new TagJournal(moto.sqs(), () -> url, "orders");
        String key = "<Zürich> ".repeat(50);

        journal.add(key, "ü!");
        journal.add(key, "*".repeat(1_000));

        assertThat(journal.read(key)).containsExactlyInAnyOrder("ü!", "*".repeat(180));
        assertThat(new TagJournal(moto.sqs(), () -> url, "other").read(key)).isEmpty();
        assertThat(tags(url)).hasSize(2).allSatisfy((tag, value) -> {
            assertThat(tag).matches("selective:v1:[0-9a-f]{16}:[0-9a-f]{16}");
            assertThat(value).matches("[A-Za-z0-9+/:]{1,256}");
        });
        journal.clear(key);
        assertThat(tags(url)).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(strings = {"", ".fifo"})
    void aCopyWithTenAttributesOfItsOwnHasItsStreakInAnIdAndIsReplayed(String ending) throws Exception {
        Map<String, Object> nine = new HashMap<>();
        List.of("a", "b", "c", "d", "e", "f", "g", "h", "i").forEach(each -> nine.put(each, 1));
        String failed = name + "-failed" + ending;
        down.set(true);
        routes.consume("a", plain(name + ending) + SHORT_PAUSES + "tags=*", this::callTarget);
        send(name + ending, "body", ledger.expect(3, "a", nine));
        await().until(() -> moto.depth(failed) == 3);

        assertThat(new SqsKind(moto, false).look(failed)).allSatisfy(copy -> {
            assertThat(copy.messageAttributes()).hasSize(10).containsKeys("id", "a", "i");
            assertThat(copy.attributes().get(ending.isEmpty() ? MESSAGE_GROUP_ID : MESSAGE_DEDUPLICATION_ID))
                    .matches("selectiveStreak:[a-z0-9]+:[0-9a-f-]{36}");
        });
        down.set(false);

        ledger.await("a");
        ledger.assertBalanced();
    }
}
