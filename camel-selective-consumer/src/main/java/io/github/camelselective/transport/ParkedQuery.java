package io.github.camelselective.transport;

import io.github.camelselective.guard.ParkReason;
import io.github.camelselective.selector.Internal;
import io.github.camelselective.selector.Selector;
import org.jspecify.annotations.Nullable;

/**
 * Which parked messages to list or replay.
 *
 * @param reason null for both
 */
@Internal
public record ParkedQuery(@Nullable ParkReason reason, Selector selector, long limit) {
    public static final ParkedQuery ALL = new ParkedQuery(null, Selector.parse(""), Long.MAX_VALUE);
}
