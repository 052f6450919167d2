package io.github.camelselective.transport;

import io.github.camelselective.guard.Outcome;
import io.github.camelselective.guard.ParkReason;
import io.github.camelselective.plan.Printable;
import io.github.camelselective.selector.MessageView;
import io.github.camelselective.selector.Selector;
import org.apache.camel.Exchange;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Internal. Tells why messages were not selected. It never shows a header's value. */
public final class Misses {
    private static final Logger LOG = LoggerFactory.getLogger(Misses.class);

    private final String place;
    private final Selector selector;

    public Misses(String place, Selector selector) {
        this.place = place;
        this.selector = selector;
    }

    public void record(Exchange exchange, MessageView message, Outcome outcome) {
        if (LOG.isDebugEnabled()) {
            String messageId = exchange.getMessage().getMessageId();
            LOG.debug(
                    "In {}, message {} {}",
                    place,
                    Printable.line(String.valueOf(messageId), 100),
                    why(message, outcome));
        }
    }

    private String why(MessageView message, Outcome outcome) {
        if (outcome instanceof Outcome.Park park && park.reason() == ParkReason.FAILED) {
            return "is parked as failed: " + park.detail();
        }
        String fate = "is skipped";
        if (outcome instanceof Outcome.Park park) {
            fate = "is parked as unclaimed (" + park.detail() + ")";
        } else if (outcome instanceof Outcome.HandOn handOn) {
            fate = "is handed on to rule '" + handOn.owner().name() + "'";
        } else if (outcome instanceof Outcome.HandBack) {
            fate = "is handed back";
        }
        return fate + ": " + selector.whyNot(message);
    }
}
