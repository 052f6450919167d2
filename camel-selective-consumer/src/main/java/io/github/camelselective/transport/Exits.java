package io.github.camelselective.transport;

import static java.util.Objects.requireNonNull;

import io.github.camelselective.guard.Outcome;
import io.github.camelselective.selector.Internal;
import org.apache.camel.AsyncProcessor;
import org.apache.camel.Exchange;
import org.apache.camel.support.UnitOfWorkHelper;
import org.jspecify.annotations.Nullable;

/**
 * Where a consumer sends an exchange.
 *
 * @param errorHandler takes an exchange that has failed before the route
 */
@Internal
public record Exits(
        AsyncProcessor route,
        AsyncProcessor errorHandler,
        @Nullable AsyncProcessor discard) {
    /** Readies the exchange of a message that is selected, unreadable or to be discarded, and picks its exit. */
    AsyncProcessor choose(Exchange exchange, Outcome outcome) {
        // The route may change the message and send it on, and the stamp would then speak of another one.
        exchange.getMessage().removeHeader(SelectiveConstants.STAMP);
        if (outcome instanceof Outcome.Fail fail) {
            exchange.setException(fail.cause());
        }
        if (exchange.isFailed()) {
            return errorHandler;
        }
        return outcome instanceof Outcome.Skip ? requireNonNull(discard) : route;
    }

    /** Many consumers acknowledge, or release a file, when the route's unit of work ends. Without a route, we end it. */
    static void complete(Exchange exchange) {
        if (exchange.getUnitOfWork() == null) {
            UnitOfWorkHelper.doneSynchronizations(
                    exchange, exchange.getExchangeExtension().handoverCompletions());
        }
    }
}
