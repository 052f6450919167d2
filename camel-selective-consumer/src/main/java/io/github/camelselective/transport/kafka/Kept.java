package io.github.camelselective.transport.kafka;

import io.github.camelselective.guard.Outcome;
import org.jspecify.annotations.Nullable;

/**
 * A record that was not skipped outright. It travels through camel-kafka in place of its value.
 *
 * @param outcome null when the record is still to be decided
 */
record Kept(RecordView view, @Nullable Outcome outcome, Progress.Ticket ticket, Offsets offsets, KeepAlive keepAlive) {

    /** Whether a client reads the record again, so that this copy of it is not for the route. */
    boolean comesAgain() {
        return ticket.isAbandoned() || (offsets.isInterrupted() && ticket.isOpen());
    }
}
