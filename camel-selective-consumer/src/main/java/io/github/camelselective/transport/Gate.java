package io.github.camelselective.transport;

import io.github.camelselective.guard.Delivery;
import io.github.camelselective.guard.Ending;
import io.github.camelselective.guard.Guard;
import io.github.camelselective.guard.Outcome;
import io.github.camelselective.guard.Tally;
import java.util.function.Function;
import org.apache.camel.AsyncCallback;
import org.apache.camel.AsyncProcessor;
import org.apache.camel.Exchange;
import org.apache.camel.RollbackExchangeException;
import org.apache.camel.support.AsyncProcessorSupport;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Internal. Stands between a wrapped consumer and its route: asks the guard, has the outcome carried out, counts. */
public final class Gate {
    private static final Logger LOG = LoggerFactory.getLogger(Gate.class);

    /**
     * Where the gate sends an exchange.
     *
     * @param errorHandler takes an exchange that has failed before the route
     */
    public record Exits(
            AsyncProcessor route,
            AsyncProcessor errorHandler,
            @Nullable AsyncProcessor discard) {}

    private final Guard guard;
    private final Misses misses;
    private final Tally tally;
    private final Exits exits;
    private final Persistence persistence;

    public Gate(Guard guard, Misses misses, Tally tally, Exits exits, Persistence persistence) {
        this.guard = guard;
        this.misses = misses;
        this.tally = tally;
        this.exits = exits;
        this.persistence = persistence;
    }

    public Persistence persistence() {
        return persistence;
    }

    /** The processor to give the wrapped consumer. */
    public AsyncProcessor processor(Function<Exchange, Inbound> reader) {
        return new AsyncProcessorSupport() {
            @Override
            public boolean process(Exchange exchange, AsyncCallback callback) {
                return admit(exchange, reader.apply(exchange), callback);
            }
        };
    }

    /** Hands on or parks a message that was taken from a shared queue on behalf of no route. */
    public void sweep(Inbound inbound) throws Exception {
        move(inbound, guard.dispose(inbound.delivery()));
    }

    private boolean admit(Exchange exchange, Inbound inbound, AsyncCallback callback) {
        AsyncProcessor next;
        Ending success;
        try {
            Delivery delivery = inbound.delivery();
            Outcome outcome = guard.decide(delivery);
            if (outcome instanceof Outcome.Select) {
                next = exits.route();
                success = Ending.SELECTED;
            } else if (outcome instanceof Outcome.Fail fail) {
                exchange.setException(fail.cause());
                next = exits.errorHandler();
                success = Ending.FAILED;
            } else {
                // camel-jms's eager loading fails an exchange before we see it, which is not this route's concern.
                exchange.setException(null);
                inbound.suppressReply();
                misses.record(exchange, delivery.message(), outcome);
                next = outcome instanceof Outcome.Move ? null : exits.discard();
                success = Ending.SKIPPED;
            }
            if (next == null) {
                if (outcome instanceof Outcome.Move move) {
                    move(inbound, move);
                } else {
                    tally.count(Ending.SKIPPED);
                }
                callback.done(true);
                return true;
            }
            inbound.beforeAttempt();
        } catch (Exception e) {
            // The message is not at fault, so this is no failed attempt. It stays unacknowledged.
            exchange.setException(e);
            tally.count(Ending.RETRIED);
            callback.done(true);
            return true;
        }
        Ending ending = success;
        return next.process(exchange, doneSync -> {
            try {
                tally.count(conclude(exchange, inbound, ending));
            } finally {
                callback.done(doneSync);
            }
        });
    }

    private static Ending conclude(Exchange exchange, Inbound inbound, Ending success) {
        if (!exchange.isFailed() && !exchange.isRollbackOnly()) {
            try {
                inbound.succeeded();
            } catch (Exception e) {
                LOG.warn("Could not clear the record of a message's last attempt", e);
            }
            return success;
        }
        Exception cause = exchange.isFailed() ? exchange.getException() : new RollbackExchangeException(exchange);
        return inbound.failed(cause) ? Ending.RETRIED : Ending.FAILED;
    }

    private void move(Inbound inbound, Outcome.Move move) throws InterruptedException {
        persistence.insist(move instanceof Outcome.Park ? "park a message" : "hand a message on", () -> {
            inbound.move(move);
            return true;
        });
        tally.count(Ending.of(move));
    }
}
