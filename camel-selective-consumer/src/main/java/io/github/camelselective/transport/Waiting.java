package io.github.camelselective.transport;

import io.github.camelselective.guard.Recovery;
import io.github.camelselective.guard.Trial;
import java.util.concurrent.CancellationException;

/** The waits of one message. Each keeps the message alive, and ends with a {@link CancellationException} at a stop. */
final class Waiting {
    /** A waiting message is kept alive, and asks for its turn again, at least this often. */
    private static final long LONGEST_STEP = 100;

    private final Pipeline pipeline;
    private final Inbound inbound;
    private boolean hasWaited;

    Waiting(Pipeline pipeline, Inbound inbound) {
        this.pipeline = pipeline;
        this.inbound = inbound;
    }

    /** Returns when {@link Recovery} allows an attempt. */
    void forTurn(Trial trial, boolean replay) throws Exception {
        Recovery recovery = pipeline.recovery();
        while (true) {
            // What has arrived is still tried once while the route is suspended, as a stop begins that way.
            boolean held = pipeline.isSuspended() && (replay || trial.failures() > 0 || recovery.isOutage());
            long wait = held ? LONGEST_STEP : recovery.waitBefore(trial, Pipeline.now());
            if (wait == 0) {
                return;
            }
            pause(Math.min(wait, LONGEST_STEP));
        }
    }

    /** Returns at once unless Camel is stopping. Otherwise only the stop of this consumer ends it. */
    void whileStopping() throws Exception {
        while (pipeline.isStopping()) {
            pause(LONGEST_STEP);
        }
    }

    void pause(long millis) throws Exception {
        if (!hasWaited) {
            hasWaited = true;
            pipeline.beginWaiting();
        }
        for (long left = millis; left > 0; left -= LONGEST_STEP) {
            if (pipeline.isStopping() && inbound.isLastDelivery()) {
                throw new CancellationException("Camel may be waiting for the messages behind this one");
            }
            inbound.keepAlive();
            pipeline.retrier().pause(Math.min(left, LONGEST_STEP));
        }
    }

    /** The message is settled, so a stop need no longer wait for it. */
    void end() {
        if (hasWaited) {
            pipeline.endWaiting();
        }
    }
}
