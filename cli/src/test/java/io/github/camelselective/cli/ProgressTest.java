package io.github.camelselective.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class ProgressTest {
    @Test
    void reportsEveryTwoSeconds() {
        StringWriter err = new StringWriter();
        AtomicLong clock = new AtomicLong();
        Progress progress = new Progress(new PrintWriter(err), "sent", () -> clock.getAndAdd(1_000_000_000));

        LongStream.rangeClosed(1, 5).forEach(progress);

        assertThat(err.toString().lines()).containsExactly("2 sent ...", "4 sent ...");
    }
}
