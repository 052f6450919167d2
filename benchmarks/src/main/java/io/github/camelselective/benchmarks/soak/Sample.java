package io.github.camelselective.benchmarks.soak;

import java.util.ArrayList;
import java.util.List;
import java.util.function.ToLongFunction;

/**
 * What a consumer's JVM holds after a full collection.
 *
 * @param life how often this consumer has been started
 * @param arrived how many messages of the whole run had arrived
 * @param files open files and sockets
 * @param handedOn by this JVM, in this life
 */
record Sample(String jvm, int life, long seconds, int arrived, long heapKib, long threads, long files, long handedOn) {
    static final String COLUMNS = "jvm,life,seconds,arrived,heapKiB,threads,files,handedOn";

    /** A quarter to warm up, and three more of three samples each. */
    static final int FEWEST = 12;

    private static final long HEAP_SLACK_KIB = 2_048;

    /** Pools grow and shrink by a few. One thread or socket that each fault leaves behind is more, in a full run. */
    private static final long SLACK = 8;

    String csv() {
        return "%s,%d,%d,%d,%d,%d,%d,%d".formatted(jvm, life, seconds, arrived, heapKib, threads, files, handedOn);
    }

    /** What has grown in one JVM's life, from the second quarter of its samples to the last. */
    static List<String> growth(List<Sample> life) {
        List<String> findings = new ArrayList<>();
        if (life.size() >= FEWEST) {
            compare(findings, life, "heap in KiB", Sample::heapKib, HEAP_SLACK_KIB);
            compare(findings, life, "threads", Sample::threads, SLACK);
            compare(findings, life, "open files", Sample::files, SLACK);
        }
        return findings;
    }

    private static void compare(
            List<String> findings, List<Sample> life, String what, ToLongFunction<Sample> measure, long slack) {
        long early = least(life, 1, measure);
        long late = least(life, 3, measure);
        if (late > early + slack) {
            findings.add("The " + what + " of " + life.get(0).jvm() + " grew from " + early + " to " + late);
        }
    }

    /** Of a quarter of the samples, counting from 0. Full buffers raise a sample by megabytes, and a leak raises all. */
    static long least(List<Sample> life, int quarter, ToLongFunction<Sample> measure) {
        return life.subList(life.size() * quarter / 4, life.size() * (quarter + 1) / 4).stream()
                .mapToLong(measure)
                .min()
                .orElseThrow();
    }
}
