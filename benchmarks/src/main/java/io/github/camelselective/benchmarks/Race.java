package io.github.camelselective.benchmarks;

import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.annotations.AuxCounters;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.Warmup;

/**
 * Benchmarks in which the contenders take turns on one broker in one JVM. A broker's speed drifts by more than the
 * differences at stake, so one fork each would measure the drift.
 *
 * <p>Each iteration is one round. The counters are sums over the measured rounds, so compare them with each other.
 */
@State(Scope.Benchmark)
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.SECONDS)
@Fork(
        value = 1,
        jvmArgsAppend = {"-Xms2g", "-Xmx2g", "-XX:+UseParallelGC"})
@Warmup(iterations = 8, time = 1, timeUnit = TimeUnit.MILLISECONDS)
@Measurement(iterations = 12, time = 1, timeUnit = TimeUnit.MILLISECONDS)
public abstract class Race {
    /** What each contender took. JMH prints every public field, so one that a race does not use shows as 0. */
    @State(Scope.Thread)
    @AuxCounters(AuxCounters.Type.EVENTS)
    public static class Totals {
        public double selectiveMillis;
        public double handWrittenMillis;
        public double filterMillis;
        public long selectiveBytes;
        public long handWrittenBytes;
        public long filterBytes;
    }

    @FunctionalInterface
    interface Step {
        void run() throws Exception;
    }

    private int round;

    /** Runs each turn once, beginning with another in each round. */
    void takeTurns(Step... turns) throws Exception {
        round++;
        for (int i = 0; i < turns.length; i++) {
            turns[(round + i) % turns.length].run();
        }
    }

    static double millis(Step step) throws Exception {
        long start = System.nanoTime();
        step.run();
        return (System.nanoTime() - start) / 1e6;
    }
}
