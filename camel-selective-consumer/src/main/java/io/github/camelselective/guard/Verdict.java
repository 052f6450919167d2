package io.github.camelselective.guard;

import io.github.camelselective.selector.Internal;
import org.jspecify.annotations.Nullable;

/** What {@link Recovery} makes of a failed attempt. */
@Internal
public sealed interface Verdict {
    /** The message gets another attempt, when its turn comes. */
    record Retry() implements Verdict {}

    /**
     * A copy goes to the parking place.
     *
     * @param streak names the failures in a row that this one belongs to, so that it can be found if they are or become
     *     an outage; null when the message is parked for good
     */
    record Park(String detail, @Nullable String streak) implements Verdict {}

    /** A message that was taken from the parking place stays there, still set aside. */
    record StaySetAside() implements Verdict {}

    record Drop(String detail) implements Verdict {}
}
