package io.github.camelselective.guard;

import io.github.camelselective.selector.Internal;

/**
 * An attempt that was seen to fail.
 *
 * @param exception the exception in one line
 */
@Internal
public record Failure(Kind kind, String exception) {
    public enum Kind {
        /** Another attempt may succeed. */
        ORDINARY,
        /** Camel's error handler has used up the redeliveries that the user gave it. */
        RETRIED_BY_CAMEL,
        /** The message itself is broken, so the failure says nothing about the route's target. */
        UNREADABLE
    }
}
