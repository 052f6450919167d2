package io.github.camelselective.benchmarks.router;

import io.github.camelselective.analysis.Answer;
import io.github.camelselective.analysis.Coverage;
import io.github.camelselective.rules.RuleSet;
import java.io.IOException;
import java.io.StringReader;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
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

/**
 * The whole analysis of {@code check} on the orders workload, beside the start of a JVM. Each is timed once in a new
 * JVM, as the command runs it.
 */
@BenchmarkMode(Mode.SingleShotTime)
@OutputTimeUnit(TimeUnit.MILLISECONDS)
@Fork(5)
@Warmup(iterations = 0)
@Measurement(iterations = 1)
public class CheckBenchmark {
    /** With these, no missing header gives an easy gap. */
    private static final String PROMISES = """
            headers:
              tag: {values: [created, paid, packed, shipped, delivered, refunded], required: true}
              region: {values: [eu-west, eu-north, us-east, us-west, latam, apac, india, africa], required: true}
              channel: {values: [web, app, store, partner], required: true}
              currency: {values: [EUR, USD, GBP, JPY, INR], required: true}
              category: {type: text, required: true}
              merchant: {type: text, required: true}
              sku: {type: text, required: true}
              amount: {type: integer, required: true}
              quantity: {type: integer, required: true}
              vip: {type: boolean, required: true}
            """;

    @State(Scope.Benchmark)
    public static class Orders {
        @Param({"300", "3000"})
        public int rules;

        @Param({"false", "true"})
        public boolean promises;

        private RuleSet ruleSet;

        @Setup
        public void setUp() {
            StringBuilder yaml = new StringBuilder(promises ? PROMISES : "").append("rules:\n");
            List<String> sql = Marketplace.of(rules).sql();
            for (int i = 0; i < sql.size(); i++) {
                yaml.append("  - name: r")
                        .append(i)
                        .append("\n    sql: ")
                        .append(sql.get(i))
                        .append('\n');
            }
            ruleSet = RuleSet.read(new StringReader(yaml.toString()), "orders");
        }
    }

    @Benchmark
    public Coverage check(Orders orders) {
        Coverage coverage = Coverage.of(orders.ruleSet, Duration.ofMinutes(1), 100);
        if (coverage.unfinished() != null || coverage.gap() instanceof Answer.Open) {
            throw new IllegalStateException("The analysis gave up, so its time means nothing: " + coverage.gap());
        }
        return coverage;
    }

    /** The least that a Java program can take. */
    @Benchmark
    public int jvmStart() throws IOException, InterruptedException {
        return new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(), "--version")
                .redirectOutput(ProcessBuilder.Redirect.DISCARD)
                .start()
                .waitFor();
    }
}
