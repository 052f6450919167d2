package io.github.camelselective.transport;

import io.github.camelselective.guard.Ending;
import io.github.camelselective.guard.Failure;
import io.github.camelselective.guard.Outcome;
import java.util.concurrent.CancellationException;
import org.apache.camel.AsyncProcessor;
import org.apache.camel.Exchange;
import org.apache.camel.Processor;
import org.apache.camel.RollbackExchangeException;
import org.jspecify.annotations.Nullable;

/** One run of the user's code on a message: the route, its error handler, or {@code discardTo}. */
final class Attempt implements Processor {
    private final Selecting selecting;
    private final Inbound inbound;
    private final Outcome outcome;
    private final boolean replay;
    private Ending ending = Ending.FAILED;
    private @Nullable Failure failure;

    private Attempt(Selecting selecting, Inbound inbound, Outcome outcome, boolean replay) {
        this.selecting = selecting;
        this.inbound = inbound;
        this.outcome = outcome;
        this.replay = replay;
    }

    static Attempt make(Selecting selecting, Inbound inbound, Outcome outcome, boolean replay) {
        Attempt attempt = new Attempt(selecting, inbound, outcome, replay);
        try {
            inbound.run(attempt);
        } catch (CancellationException takenBack) {
            throw takenBack;
        } catch (Exception | Error e) {
            if (attempt.failure == null) {
                attempt.failure = new Failure(Failure.Kind.ORDINARY, Note.describe(e));
            }
        }
        return attempt;
    }

    /** Null when the message is done with. */
    @Nullable
    Failure failure() {
        return failure;
    }

    /** How the message is counted if it is done with. An error handler that has taken it makes that failed. */
    Ending ending() {
        return ending;
    }

    @Override
    public void process(Exchange exchange) throws Exception {
        if (outcome instanceof Outcome.Skip) {
            // A body that could not be converted goes to discardTo as it is.
            exchange.setException(null);
            inbound.suppressReply();
        }
        if (replay) {
            Note.NAMES.forEach(exchange.getMessage()::removeHeader);
        }
        AsyncProcessor exit = selecting.exits().choose(exchange, outcome);
        ending = selecting.endingOf(exit);
        try {
            exit.process(exchange);
        } finally {
            Exits.complete(exchange);
        }
        if (exchange.isFailed() || exchange.isRollbackOnly()) {
            Exception cause = exchange.isFailed() ? exchange.getException() : new RollbackExchangeException(exchange);
            failure = new Failure(kindOf(exchange), Note.describe(cause));
        }
    }

    private Failure.Kind kindOf(Exchange exchange) {
        if (ending == Ending.FAILED && !inbound.mayBecomeReadable()) {
            return Failure.Kind.UNREADABLE;
        }
        // Camel writes the maximum only when the user has asked for redeliveries.
        boolean retried = exchange.getIn().getHeader(Exchange.REDELIVERY_MAX_COUNTER) instanceof Integer most
                && exchange.getIn().getHeader(Exchange.REDELIVERY_COUNTER) instanceof Integer made
                && made >= most;
        return retried ? Failure.Kind.RETRIED_BY_CAMEL : Failure.Kind.ORDINARY;
    }
}
