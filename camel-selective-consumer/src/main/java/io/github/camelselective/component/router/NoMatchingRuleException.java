package io.github.camelselective.component.router;

import org.apache.camel.CamelExchangeException;
import org.apache.camel.Exchange;

/** No rule of a router matches a message, and its endpoint has no {@code otherwise}. */
public final class NoMatchingRuleException extends CamelExchangeException {
    private static final long serialVersionUID = 1L;

    NoMatchingRuleException(String router, Exchange exchange) {
        super(
                "No rule of router '" + router + "' matches the message. Add a rule for it, or set otherwise to an"
                        + " endpoint for such messages",
                exchange);
    }
}
