package io.github.camelselective.transport.kafka;

import io.github.camelselective.guard.Delivery;
import io.github.camelselective.guard.Outcome;
import io.github.camelselective.transport.GateInbound;
import java.util.List;
import org.apache.camel.Exchange;
import org.apache.camel.StatefulService;

/** One record, or a batch of selected ones, on its way through the gate. */
record Attempt(Exchange exchange, List<Kept> records, StatefulService consumer) implements GateInbound {
    @Override
    public Delivery delivery() {
        return Delivery.of(records.get(0).view());
    }

    @Override
    public Outcome decided() {
        return records.get(0).outcome();
    }

    @Override
    public int size() {
        return records.size();
    }

    /** The route's error handler may have committed past the record, which then does not come again. */
    @Override
    public boolean failed(Throwable cause) {
        return (breaks() || isCutShort())
                && records.stream().anyMatch(kept -> kept.ticket().isOpen());
    }

    /** Whether camel-kafka will leave off here, and read again from the committed offset. */
    boolean breaks() {
        return exchange.getException() != null
                && records.get(0).offsets().policy().retries();
    }

    /**
     * Whether a stop may be why the route failed: it ends redelivery, and leaves the route's own exception. A stop
     * begins with a suspension, which a route policy also makes after a failure, so that excuses a record only once.
     */
    boolean isCutShort() {
        return exchange.getException() != null
                && !consumer.isStarted()
                && !(consumer.isSuspended() && records.get(0).ticket().wasCutShort());
    }
}
