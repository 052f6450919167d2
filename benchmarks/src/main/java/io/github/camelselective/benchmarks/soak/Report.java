package io.github.camelselective.benchmarks.soak;

import java.io.PrintStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.ToLongFunction;
import java.util.stream.IntStream;

/**
 * The result of a run.
 *
 * @param left the queues that are not empty at the end
 * @param faults the halts, the cuts, the crashes and the outages
 * @param steady the samples of the consumer that was never halted
 */
record Report(
        Settings settings,
        Accounts.Totals totals,
        List<String> accounting,
        Map<String, Long> left,
        List<Integer> faults,
        List<Sample> steady) {

    /** Empty when the run has passed. */
    List<String> findings() {
        List<String> findings = new ArrayList<>(accounting);
        if (!left.isEmpty()) {
            findings.add("Messages are still waiting in " + left);
        }
        findings.addAll(Sample.growth(steady));
        return findings;
    }

    void print(PrintStream out) {
        out.printf(
                "%n%s: %d halts, %d cuts, %d crashes, %d outages%n",
                settings.broker(), faults.get(0), faults.get(1), faults.get(2), faults.get(3));
        row(out, "Sent", totals.sent() + " of " + settings.messages());
        row(out, "Sent again by the producer", totals.resent());
        row(out, "Processed", totals.processed());
        row(out, "Parked as unclaimed", totals.unclaimed());
        row(out, "Parked as failed", totals.failed());
        row(out, "Lost", totals.lost());
        row(out, "In a wrong place", totals.misplaced());
        row(out, "Duplicates", totals.duplicates());
        row(out, "Duplicates beyond the producer's", totals.ownDuplicates());
        row(out, "Most runs of one message", totals.mostRuns());
        row(out, "Most runs of a healthy one", totals.mostRunsOfHealthy());
        row(out, "Handed on by the steady JVM", steady.get(steady.size() - 1).handedOn());
        if (steady.size() < Sample.FEWEST) {
            out.println("Too few samples to judge growth. That takes " + (Sample.FEWEST - 2) + " faults.");
        } else {
            row(out, "Its heap in KiB, by quarter", quarters(Sample::heapKib));
            row(out, "Its threads", quarters(Sample::threads));
            row(out, "Its open files", quarters(Sample::files));
        }
        out.println("Logs and samples.csv are in " + settings.folder());
        findings().forEach(finding -> out.println("FAILED: " + finding));
        if (findings().isEmpty()) {
            out.println("Passed.");
        }
    }

    private List<Long> quarters(ToLongFunction<Sample> measure) {
        return IntStream.range(0, 4)
                .mapToObj(quarter -> Sample.least(steady, quarter, measure))
                .toList();
    }

    private static void row(PrintStream out, String name, Object value) {
        out.printf("%-34s %s%n", name, value);
    }
}
