package io.github.camelselective.transport.kafka;

import io.github.camelselective.guard.Outcome;
import io.github.camelselective.transport.Note;
import java.util.Map;
import java.util.concurrent.CancellationException;
import org.apache.camel.Processor;
import org.jspecify.annotations.Nullable;

/** A record from the consumed topic. It is used on the thread of the client that polled it. */
final class PolledRecord extends RecordInbound {
    private final Kept kept;
    private boolean parked;

    PolledRecord(Kept kept, Map<String, Object> commitHeaders, Exchanges exchanges, ParkingTopic parking) {
        super(kept.view(), kept.outcome(), commitHeaders, exchanges, parking);
        this.kept = kept;
    }

    Kept kept() {
        return kept;
    }

    /** Whether it is known to be for the route, so that it can join a batch. It decodes the record. */
    boolean isReadyForRoute() {
        return kept.outcome() instanceof Outcome.Select && kept.view().decodingFailure() == null;
    }

    @Override
    public String id() {
        return kept.view().id();
    }

    @Override
    public int deliveries() {
        return kept.ticket().isSuspect() ? UNCOUNTED : 1;
    }

    @Override
    public @Nullable String orderKey() {
        return kept.view().orderKey();
    }

    @Override
    public void run(Processor processor) throws Exception {
        kept.offsets().setInRoute(true);
        try {
            super.run(processor);
        } finally {
            kept.offsets().setInRoute(false);
        }
    }

    @Override
    public void keepAlive() {
        kept.keepAlive().pollIfDue();
        if (kept.ticket().isAbandoned()) {
            throw new CancellationException("The group has taken the record's partition back");
        }
    }

    @Override
    void park(Note note) throws Exception {
        RecordView view = kept.view();
        parking.park(view.isAsSent() ? view.record() : parking.fetchAgain(view.record()), view.orderKey(), note);
        parked = true;
    }

    @Override
    public void acknowledge() {
        kept.ticket().close(isFinishedByRoute());
        if (parked || kept.ticket().isSuspect()) {
            // After a crash it would be parked twice, or be suspected anew.
            kept.offsets().commitNow();
        }
    }

    @Override
    public void giveBack() {
        if (kept.ticket().isOpen()) {
            kept.offsets().interrupted();
        }
    }
}
