package io.github.camelselective.cli;

import java.io.PrintWriter;
import java.time.Duration;
import java.util.function.LongConsumer;
import java.util.function.LongSupplier;

/** Says how far long work has come, every two seconds. Short work stays silent. */
final class Progress implements LongConsumer {
    private static final long INTERVAL = Duration.ofSeconds(2).toNanos();

    private final PrintWriter err;
    private final String what;
    private final LongSupplier nanoTime;
    private long lastReport;

    Progress(PrintWriter err, String what) {
        this(err, what, System::nanoTime);
    }

    Progress(PrintWriter err, String what, LongSupplier nanoTime) {
        this.err = err;
        this.what = what;
        this.nanoTime = nanoTime;
        this.lastReport = nanoTime.getAsLong();
    }

    @Override
    public void accept(long done) {
        long now = nanoTime.getAsLong();
        if (now - lastReport >= INTERVAL) {
            lastReport = now;
            err.println(done + " " + what + " ...");
        }
    }
}
