package io.github.camelselective.transport;

import java.time.Duration;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import org.apache.camel.Exchange;
import org.apache.camel.Processor;

/** What a route calls: a database that is down for a while, and then goes down again a few times. */
final class FlakyTarget implements Processor {
    private static final int SUCCESSES_BETWEEN_FLAPS = 12;
    private static final int FAILURES_OF_A_FLAP = 20;

    private final Duration outage;
    private final AtomicInteger inside = new AtomicInteger();
    private final AtomicInteger mostAtOnce = new AtomicInteger();
    private int flaps;
    private long downUntil;
    private long lastCall;
    private boolean firstOutage = true;
    private int failuresOfFirstOutage;
    private int failuresLeft;
    private int successes;

    FlakyTarget(Duration outage, int flaps) {
        this.outage = outage;
        this.flaps = flaps;
    }

    @Override
    public void process(Exchange exchange) {
        mostAtOnce.accumulateAndGet(inside.incrementAndGet(), Math::max);
        try {
            LockSupport.parkNanos(Duration.ofMillis(1).toNanos());
            if (isDown()) {
                throw new IllegalStateException("connection refused");
            }
        } finally {
            inside.decrementAndGet();
        }
    }

    private synchronized boolean isDown() {
        long now = System.nanoTime();
        if (failuresOfFirstOutage == 0) {
            downUntil = now + outage.toNanos();
        }
        // It comes back between two turns of the consumer. Within one, a later message of a key may pass an earlier.
        boolean rested = now - lastCall > outage.toNanos() / 60;
        lastCall = now;
        firstOutage &= now < downUntil || !rested || failuresOfFirstOutage < FAILURES_OF_A_FLAP;
        if (firstOutage) {
            failuresOfFirstOutage++;
            return true;
        }
        if (failuresLeft > 1 || (failuresLeft == 1 && !rested)) {
            failuresLeft = Math.max(1, failuresLeft - 1);
            return true;
        }
        failuresLeft = 0;
        if (++successes % SUCCESSES_BETWEEN_FLAPS == 0 && flaps-- > 0) {
            failuresLeft = FAILURES_OF_A_FLAP;
        }
        return false;
    }

    synchronized int failuresOfFirstOutage() {
        return failuresOfFirstOutage;
    }

    int mostAtOnce() {
        return mostAtOnce.get();
    }
}
