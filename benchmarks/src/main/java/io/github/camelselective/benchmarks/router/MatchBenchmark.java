package io.github.camelselective.benchmarks.router;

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

/** The time to find all the rules that match one message. {@link RouterReport} runs it for each contender and size. */
@State(Scope.Thread)
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.MICROSECONDS)
@Warmup(iterations = 4, time = 500, timeUnit = TimeUnit.MILLISECONDS)
@Measurement(iterations = 5, time = 400, timeUnit = TimeUnit.MILLISECONDS)
@Fork(
        value = 1,
        jvmArgsAppend = {"-Xms3g", "-Xmx3g", "-XX:+UseParallelGC"})
public class MatchBenchmark {
    @Param("orders")
    public String workload = "";

    @Param({"300", "3000", "30000"})
    public int rules;

    @Param({"index", "index-camel", "scan", "event-ruler", "artemis", "rocketmq"})
    public String contender = "";

    private Matchers.Matcher matcher;
    private int round;

    @Setup
    public void setUp() throws Exception {
        matcher = Matchers.checked(contender, workload.equals("hostile") ? Hostile.of(rules) : Marketplace.of(rules));
        System.gc();
    }

    @Benchmark
    public Object findAll() throws Exception {
        return matcher.match(round++ & (Workload.MESSAGES - 1));
    }
}
