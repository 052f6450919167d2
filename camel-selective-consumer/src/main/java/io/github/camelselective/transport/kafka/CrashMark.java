package io.github.camelselective.transport.kafka;

import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Stands in for the delivery count that Kafka lacks. It is the metadata of one partition's commits. Thread-safe.
 *
 * <p>A member commits {@code selective running} while it has the partition, and no metadata when it lets go. One that
 * finds the mark knows of a crash, and for a while adds the offsets that it is about to handle. One that finds such
 * offsets knows of a second crash, and those records are suspects.
 */
final class CrashMark {
    private static final String RUNNING = "selective running";
    private static final Pattern FORMAT = Pattern.compile(RUNNING + "(?: (\\d{1,18})-(\\d{1,18}))?");

    /** Naming the offsets costs a commit for each poll. A record that ends the JVM comes soon after the start. */
    private static final long CAREFUL_NANOS = TimeUnit.MINUTES.toNanos(1);

    private volatile long carefulUntil = System.nanoTime();
    private volatile long firstSuspect;
    private volatile long lastSuspect = -1;
    private volatile String text = RUNNING;

    /** Takes what the partition's previous owner committed last. */
    void found(String metadata) {
        Matcher mark = FORMAT.matcher(metadata);
        if (!mark.matches()) {
            return;
        }
        text = metadata;
        carefulUntil = System.nanoTime() + CAREFUL_NANOS;
        if (mark.group(1) != null) {
            firstSuspect = Long.parseLong(mark.group(1));
            lastSuspect = Long.parseLong(mark.group(2));
        }
    }

    boolean isSuspect(long offset) {
        return offset <= lastSuspect && offset >= firstSuspect;
    }

    /** The records at these offsets, both included, are about to be handled. */
    void taking(long first, long last) {
        boolean careful = first <= lastSuspect || System.nanoTime() - carefulUntil < 0;
        text = careful ? naming(first, Math.max(last, lastSuspect)) : RUNNING;
    }

    /** The member lets go in good order. Suspects from {@code next} on remain so for the next owner. */
    void release(long next) {
        text = next <= lastSuspect ? naming(Math.max(next, firstSuspect), lastSuspect) : "";
    }

    String text() {
        return text;
    }

    private static String naming(long first, long last) {
        return RUNNING + " " + first + "-" + last;
    }
}
