package io.github.camelselective.transport.kafka;

import io.github.camelselective.guard.Delivery;
import io.github.camelselective.guard.Outcome;
import io.github.camelselective.transport.Inbound;
import io.github.camelselective.transport.Note;
import io.github.camelselective.transport.Place;
import java.util.List;
import java.util.Map;
import org.apache.camel.Exchange;
import org.apache.camel.Message;
import org.apache.camel.Processor;
import org.jspecify.annotations.Nullable;

/** What a polled record and a parked one share: each attempt decodes the record afresh, for a new exchange. */
abstract class RecordInbound implements Inbound {
    final ParkingTopic parking;
    private final Exchanges exchanges;
    private final Map<String, Object> commitHeaders;
    private final @Nullable Outcome outcome;
    private RecordView view;
    private Runnable beforeDiscard = () -> {};
    private boolean discarded;
    private boolean finishedByRoute;

    RecordInbound(
            RecordView view,
            @Nullable Outcome outcome,
            Map<String, Object> commitHeaders,
            Exchanges exchanges,
            ParkingTopic parking) {
        this.view = view;
        this.outcome = outcome;
        this.commitHeaders = commitHeaders;
        this.exchanges = exchanges;
        this.parking = parking;
    }

    @Override
    public Delivery delivery() {
        return Delivery.of(view);
    }

    @Override
    public @Nullable Outcome decided() {
        return outcome;
    }

    @Override
    public String origin() {
        return parking.origin();
    }

    @Override
    public boolean mayBecomeReadable() {
        return view.mayDecodeLater();
    }

    @Override
    public void run(Processor processor) throws Exception {
        discarded = false;
        finishedByRoute = false;
        try {
            Exchange single = exchanges.of(view, commitHeaders);
            boolean asBatch = exchanges.areBatches()
                    && !single.isFailed()
                    && (outcome == null || outcome instanceof Outcome.Select);
            Exchange exchange = asBatch ? exchanges.batchOf(List.of(single)) : single;
            beforeDiscard = () -> {
                Message message = exchange.getMessage();
                if (asBatch) {
                    message.copyFrom(single.getMessage());
                }
                exchanges.disarmCommit(message);
            };
            processor.process(exchange);
            finishedByRoute = !discarded && !exchange.isFailed() && !exchange.isRollbackOnly();
        } finally {
            view = view.afresh();
        }
    }

    @Override
    public void suppressReply() {
        discarded = true;
        beforeDiscard.run();
    }

    /** The record's exchange for one attempt at its batch. */
    Exchange nextExchange() {
        RecordView current = view;
        view = current.afresh();
        return exchanges.of(current, commitHeaders);
    }

    /** Whether the last attempt ended well in the route or its error handler. */
    boolean isFinishedByRoute() {
        return finishedByRoute;
    }

    @Override
    public void copyTo(Place place) throws Exception {
        if (!(place instanceof Place.Parked parked)) {
            throw new UnsupportedOperationException("A record can only be parked: other groups read its topic too.");
        }
        park(parked.note());
    }

    abstract void park(Note note) throws Exception;
}
