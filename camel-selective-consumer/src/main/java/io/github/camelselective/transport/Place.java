package io.github.camelselective.transport;

import io.github.camelselective.rules.Rule;
import io.github.camelselective.selector.Internal;

/** Where a copy of a message goes. Only a shared queue has to know the two in the middle. */
@Internal
public sealed interface Place {
    /** The parking place for the note's reason. The copy never expires. */
    record Parked(Note note) implements Place {}

    /** To the consumer of this rule. */
    record Owner(Rule rule) implements Place {}

    /** Back to the shared queue, for its other consumers. */
    record Others() implements Place {}

    /**
     * A parked message goes back to where it came from, without its note.
     *
     * @param expiry in milliseconds since the epoch, or 0 for never
     */
    record Origin(long expiry) implements Place {}
}
