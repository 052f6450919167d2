package io.github.camelselective.transport;

import io.github.camelselective.guard.Delivery;
import io.github.camelselective.guard.Ending;
import io.github.camelselective.guard.Guard;
import io.github.camelselective.guard.Outcome;
import io.github.camelselective.guard.Tally;
import io.github.camelselective.selector.Internal;
import io.github.camelselective.selector.MessageView;
import java.util.function.Function;
import org.apache.camel.AsyncCallback;
import org.apache.camel.AsyncProcessor;
import org.apache.camel.Exchange;
import org.apache.camel.RollbackExchangeException;
import org.apache.camel.support.AsyncProcessorSupport;
import org.apache.camel.support.ExchangeHelper;
import org.apache.camel.support.UnitOfWorkHelper;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Stands between a wrapped consumer and its route: asks the guard, has the outcome carried out, counts. */
@Internal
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
    private final Retrier retrier;

    public Gate(Guard guard, Misses misses, Tally tally, Exits exits, Retrier retrier) {
        this.guard = guard;
        this.misses = misses;
        this.tally = tally;
        this.exits = exits;
        this.retrier = retrier;
    }

    public Retrier retrier() {
        return retrier;
    }

    /** The processor to give the wrapped consumer. */
    public AsyncProcessor processor(Function<Exchange, GateInbound> reader) {
        return new AsyncProcessorSupport() {
            @Override
            public boolean process(Exchange exchange, AsyncCallback callback) {
                // With bridgeErrorHandler, a consumer's own error comes as an exchange that holds no message.
                return ExchangeHelper.isErrorHandlerBridge(exchange)
                        ? exits.route().process(exchange, callback)
                        : admit(exchange, reader.apply(exchange), callback);
            }
        };
    }

    /**
     * Decides a message of an own channel before it costs an exchange.
     *
     * @return null once it is counted as skipped; otherwise the outcome, for {@link GateInbound#decided}
     */
    public @Nullable Outcome screen(MessageView message) {
        Outcome outcome = guard.decide(Delivery.of(message));
        if (!(outcome instanceof Outcome.Skip) || exits.discard() != null) {
            return outcome;
        }
        misses.record(null, message, outcome);
        tally.count(Ending.SKIPPED);
        return null;
    }

    /** Hands on or parks a message that was taken from a shared queue on behalf of no route. */
    public void sweep(GateInbound inbound) throws Exception {
        Delivery delivery = inbound.delivery();
        Outcome.Move move = guard.dispose(delivery);
        misses.record(null, delivery.message(), move);
        move(inbound, move);
    }

    /** Parks a message that the transport knows to have used up its deliveries. */
    public void parkAsFailed(GateInbound inbound) throws Exception {
        misses.record(null, inbound.delivery().message(), guard.exhausted());
        move(inbound, guard.exhausted());
    }

    private boolean admit(Exchange exchange, GateInbound inbound, AsyncCallback callback) {
        Attempt attempt;
        try {
            attempt = prepare(exchange, inbound);
        } catch (Exception e) {
            // The message is not at fault, so this is no failed attempt. It stays unacknowledged.
            exchange.setException(e);
            count(inbound, Ending.RETRIED);
            attempt = null;
        }
        if (attempt == null) {
            complete(exchange);
            callback.done(true);
            return true;
        }
        Ending success = attempt.success();
        return attempt.exit().process(exchange, doneSync -> {
            try {
                count(inbound, conclude(exchange, inbound, success));
                complete(exchange);
            } finally {
                callback.done(doneSync);
            }
        });
    }

    private void count(GateInbound inbound, Ending ending) {
        for (int i = inbound.size(); i > 0; i--) {
            tally.count(ending);
        }
    }

    private record Attempt(AsyncProcessor exit, Ending success) {}

    /** Returns null once the delivery is settled without any of the user's code. */
    private @Nullable Attempt prepare(Exchange exchange, GateInbound inbound) throws Exception {
        Delivery delivery = inbound.delivery();
        Outcome decided = inbound.decided();
        Outcome outcome = decided == null ? guard.decide(delivery) : decided;
        Attempt attempt = new Attempt(exits.route(), Ending.SELECTED);
        if (outcome instanceof Outcome.Fail fail) {
            exchange.setException(fail.cause());
        } else if (!(outcome instanceof Outcome.Select)) {
            // camel-jms's eager loading fails an exchange before we see it, which is not this route's concern.
            exchange.setException(null);
            inbound.suppressReply();
            misses.record(exchange, delivery.message(), outcome);
            if (outcome instanceof Outcome.Move move) {
                move(inbound, move);
                return null;
            }
            if (exits.discard() == null) {
                tally.count(Ending.SKIPPED);
                return null;
            }
            attempt = new Attempt(exits.discard(), Ending.SKIPPED);
        }
        inbound.beforeAttempt();
        // The route may change the message and send it on, and the stamp would then speak of another one.
        exchange.getMessage().removeHeader(SelectiveConstants.STAMP);
        return exchange.isFailed() ? new Attempt(exits.errorHandler(), Ending.FAILED) : attempt;
    }

    /** Many consumers acknowledge, or release a file, when the route's unit of work ends. Without the route, we end it. */
    private static void complete(Exchange exchange) {
        if (exchange.getUnitOfWork() == null) {
            UnitOfWorkHelper.doneSynchronizations(
                    exchange, exchange.getExchangeExtension().handoverCompletions());
        }
    }

    private static Ending conclude(Exchange exchange, GateInbound inbound, Ending success) {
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

    private void move(GateInbound inbound, Outcome.Move move) throws InterruptedException {
        retrier.insist(move instanceof Outcome.Park ? "park a message" : "hand a message on", () -> {
            inbound.move(move);
            return true;
        });
        tally.count(Ending.of(move));
    }
}
