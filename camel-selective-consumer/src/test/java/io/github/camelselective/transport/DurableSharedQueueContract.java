package io.github.camelselective.transport;

import static io.github.camelselective.Routes.await;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What also holds on a shared queue whose broker outlives its consumers' JVM, and its own restart. */
public abstract class DurableSharedQueueContract extends SharedQueueContract {
    /** What {@link ConsumerProcess} needs to reach the broker. */
    protected abstract List<String> processArguments();

    protected abstract void restartBroker() throws Exception;

    protected abstract void enqueue(String queue, String body, List<? extends Map<String, ?>> messages)
            throws Exception;

    @Override
    protected void enqueue(String queue, List<? extends Map<String, ?>> messages) throws Exception {
        enqueue(queue, "not JSON", messages);
    }

    /** RabbitMQ takes 16 MiB at most. */
    @Test
    void aBodyOf15MegabytesIsSelectedInASmallHeap(@TempDir Path folder) throws Exception {
        String body = "{\"lines\":[" + "{\"sku\":\"A1\",\"n\":1},".repeat(830_000) + "{}],\"region\":\"TW\"}";
        enqueue(name, body, ledger.expect(1, "tw", Map.of()));
        Map<String, String> consumers = Map.of("tw", competitor(name) + "sql=body.region = 'TW'");
        ConsumerProcess process = new ConsumerProcess(folder, processArguments(), consumers, ledger);

        try (ConsumerProcess.Running running = process.start()) {
            await().until(() -> process.read() > 0 && depth(name) == 0);
            running.halt();
        }

        ledger.assertBalanced();
    }

    /** {@code -Dselective.soak=100000} makes it a long run. */
    @Test
    void haltedConsumersAndBrokerRestartsLoseNothing(@TempDir Path folder) throws Exception {
        int total = Integer.getInteger("selective.soak", 1_500);
        Random random = new Random(Long.getLong("selective.seed", 1));
        List<Map<String, Object>> messages = new ArrayList<>(ledger.expect(total / 20, "unclaimed", US));
        messages.addAll(ledger.expect(total / 2, "tw", TW));
        messages.addAll(ledger.expect(total - messages.size(), "jp", JP));
        Collections.shuffle(messages, random);
        enqueue(name, messages);
        Path rules = Files.writeString(
                folder.resolve("rules.yaml"),
                "rules:\n- {name: tw, sql: \"region = 'TW'\"}\n- {name: jp, sql: \"UPPER(region) = 'JP'\"}\n");
        String uri = competitor(name) + "ruleSet=file:" + rules + "&rule=";
        Map<String, String> consumers = Map.of("tw", uri + "tw", "jp", uri + "jp");
        int halts = total < 10_000 ? 2 : 20;
        int restarts = 0;

        ConsumerProcess process = new ConsumerProcess(folder, processArguments(), consumers, ledger);
        for (int halt = 0; halt < halts; halt++) {
            try (ConsumerProcess.Running running = process.start()) {
                long step = total / (halts + 2);
                process.awaitMore(1 + random.nextLong(step / 2));
                if (halt % 4 == 0) {
                    restartBroker();
                    restarts++;
                }
                process.awaitMore(1 + random.nextLong(step / 2));
                running.halt();
            }
        }
        try (ConsumerProcess.Running running = process.start()) {
            await().pollInterval(Duration.ofMillis(200))
                    .atMost(Duration.ofSeconds(60 + total / 100))
                    .until(() -> {
                        process.read();
                        return ledger.arrivedAt("tw") + ledger.arrivedAt("jp") == total - total / 20
                                && depth(name) == 0;
                    });
            collect("unclaimed");
            running.halt();
        }

        assertThat(depth(name + ".failed")).isZero();
        ledger.assertBalancedAtLeastOnce();
        System.out.printf(
                "%s: %d messages, %d halts, %d restarts, 0 lost, %d duplicates%n",
                getClass().getName(), total, halts, restarts, ledger.duplicates());
    }
}
