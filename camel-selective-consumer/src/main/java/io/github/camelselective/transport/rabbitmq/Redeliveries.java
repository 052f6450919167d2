package io.github.camelselective.transport.rabbitmq;

import java.util.concurrent.TimeUnit;

/**
 * Chooses which redelivered messages of a classic queue are reported as such. For one subscription and one thread.
 *
 * <p>Each that is reported costs a write in the journal, and after a crash of the broker a whole backlog is marked as
 * redelivered. So of a long run of them, only the first few and a sample are reported. A message that ends the JVM
 * further on is at the head of the queue when the consumer starts again.
 */
final class Redeliveries {
    private static final int FIRST_FEW = 10;
    private static final long SAMPLE_NANOS = TimeUnit.MILLISECONDS.toNanos(200);

    private long inARow;
    private boolean reportedLast;
    private long sampledAt;

    /** Whether this message is to pass for a first delivery, although it is redelivered. */
    boolean overlooks(Received message, long nowNanos) {
        if (reportedLast) {
            // From the end of that message, so that a slow journal cannot take all the time.
            sampledAt = nowNanos;
        }
        boolean uncounted = message.envelope().isRedeliver() && message.returns() == 0;
        inARow = uncounted ? inARow + 1 : 0;
        reportedLast = uncounted && (inARow <= FIRST_FEW || nowNanos - sampledAt >= SAMPLE_NANOS);
        return uncounted && !reportedLast;
    }
}
