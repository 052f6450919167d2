package io.github.camelselective.cli;

import static io.github.camelselective.cli.Invocation.selective;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;

class ExamplesTest {
    @Test
    void theOrdersTopicPrintsWhatTheDocsShow() throws IOException {
        Invocation run = selective(
                        "run",
                        "../routes/orders-topic.yaml",
                        "--send",
                        "../examples/orders-topic/orders.jsonl",
                        "--to",
                        "jms:topic:orders")
                .succeeded();

        assertThat(Files.readString(Path.of("../docs/command-line.md")))
                .containsIgnoringNewLines("```text\n" + run.out() + "```");
    }

    @Test
    void stockCamelLosesOrdersThatTheGuardDelivers() {
        Invocation run = selective(
                        "run",
                        "../routes/shared-queue.yaml",
                        "../examples/shared-queue/stock-camel.yaml",
                        "--send",
                        "../examples/shared-queue/orders.jsonl",
                        "--to",
                        "direct:both",
                        "--json")
                .succeeded();

        assertThat(run.count("taiwan", "selected")).isEqualTo(50);
        assertThat(run.count("japan", "selected")).isEqualTo(50);
        assertThat(run.count("taiwan", "unclaimed") + run.count("japan", "unclaimed"))
                .isEqualTo(1);
        assertThat(run.count("stock-taiwan-received", "completed") + run.count("stock-japan-received", "completed"))
                .isEqualTo(101);
        assertThat(run.count("stock-taiwan-processed", "completed") + run.count("stock-japan-processed", "completed"))
                .isLessThan(100);
    }
}
