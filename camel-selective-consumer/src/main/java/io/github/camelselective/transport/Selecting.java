package io.github.camelselective.transport;

import io.github.camelselective.guard.Delivery;
import io.github.camelselective.guard.Ending;
import io.github.camelselective.guard.Guard;
import io.github.camelselective.guard.Outcome;
import io.github.camelselective.guard.Tally;
import io.github.camelselective.selector.Internal;
import io.github.camelselective.selector.UnreadableMessageException;
import org.apache.camel.AsyncProcessor;

/** What one consumer decides with, where it sends exchanges, and where it records the results. */
@Internal
public record Selecting(Guard guard, Exits exits, Misses misses, Tally tally) {
    /** One message that is too large or too deep for this JVM must not end the consumer. */
    Outcome decide(Delivery delivery) {
        try {
            return guard.decide(delivery);
        } catch (RuntimeException | OutOfMemoryError | StackOverflowError e) {
            return unreadable(e);
        }
    }

    static Outcome unreadable(Throwable cause) {
        return new Outcome.Fail(new UnreadableMessageException("The message cannot be read: " + cause, cause));
    }

    /** Whether the message is done with as soon as it is counted. */
    boolean isPlainSkip(Outcome outcome) {
        return outcome instanceof Outcome.Skip && exits.discard() == null;
    }

    /** How a delivery that went through this exit without failing is counted. */
    @SuppressWarnings("ReferenceEquality")
    Ending endingOf(AsyncProcessor exit) {
        if (exit == exits.errorHandler()) {
            return Ending.FAILED;
        }
        return exit == exits.route() ? Ending.SELECTED : Ending.SKIPPED;
    }
}
