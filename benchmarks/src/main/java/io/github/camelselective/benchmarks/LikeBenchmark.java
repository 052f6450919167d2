package io.github.camelselective.benchmarks;

import io.github.camelselective.selector.MessageView;
import io.github.camelselective.selector.Selector;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.Warmup;

/** The time for {@code LIKE} with 20 wildcards to reject 10 KB of text that nearly matches everywhere. */
@State(Scope.Thread)
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.MICROSECONDS)
@Warmup(iterations = 2, time = 1)
@Measurement(iterations = 3, time = 1)
@Fork(1)
public class LikeBenchmark {
    private final MessageView message = Map.of("text", "a".repeat(10_240))::get;

    /** The first is the worst case of a regular expression. The second is ours: it is retried at every position. */
    @Param({"%a%a%a%a%a%a%a%a%a%a%a%a%a%a%a%a%a%a%b%", "%a_a_a_a_a_a_a_a_a_a_a_a_a_a_a_a_a_a_b%"})
    public String pattern = "";

    private Selector selector = Selector.parse("");

    @Setup
    public void setUp() {
        selector = Selector.parse("text LIKE '" + pattern + "'");
    }

    @Benchmark
    public boolean like() {
        return selector.matches(message);
    }
}
