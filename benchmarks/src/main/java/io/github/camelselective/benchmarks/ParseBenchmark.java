package io.github.camelselective.benchmarks;

import io.github.camelselective.selector.Selector;
import java.util.StringJoiner;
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

/** The time to parse and compile a selector as it grows to the limit. Four times the text should take four times as long. */
@State(Scope.Thread)
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.MILLISECONDS)
@Warmup(iterations = 3, time = 1)
@Measurement(iterations = 3, time = 1)
@Fork(1)
public class ParseBenchmark {
    private static final int LONGEST_ITEM = 32;

    @Param({"or", "in"})
    public String shape = "";

    @Param({"64", "256", "1024"})
    public int kibibytes;

    private String sql = "";

    @Setup
    public void setUp() {
        boolean or = shape.equals("or");
        StringJoiner text = or ? new StringJoiner(" OR ") : new StringJoiner(", ", "sku IN (", ")");
        for (int i = 100_000; text.length() + LONGEST_ITEM < kibibytes * 1024; i++) {
            text.add((or ? "sku = 'P" : "'P") + i + "'");
        }
        sql = text.toString();
    }

    @Benchmark
    public Selector parse() {
        return Selector.parse(sql);
    }
}
