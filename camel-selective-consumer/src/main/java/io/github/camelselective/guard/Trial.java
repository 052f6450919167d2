package io.github.camelselective.guard;

import io.github.camelselective.selector.Internal;
import org.jspecify.annotations.Nullable;

/** The attempts at one message, from its delivery or replay to its verdict. Only {@link Recovery} changes it. */
@Internal
public final class Trial {
    /** Where an attempt sends the message. One of them can be down while the other works. */
    public enum Target {
        ROUTE,
        DISCARD
    }

    final Target target;

    /** The key within which the broker promises order, if it promises any. */
    final @Nullable String key;

    /** The id of the parked copy that is being replayed, or null for a message from the channel. */
    final @Nullable String parkedId;

    int failures;
    long dueAt = Long.MIN_VALUE;

    /** How many successes the consumer had had when this message last failed. */
    long successesAtFailure = Long.MAX_VALUE;

    /** Takes the number of failures that earlier deliveries of the message have had. */
    public Trial(Target target, @Nullable String key, @Nullable String parkedId, int failures) {
        this.target = target;
        this.key = key;
        this.parkedId = parkedId;
        this.failures = failures;
    }

    public int failures() {
        return failures;
    }

    public @Nullable String key() {
        return key;
    }

    boolean isReplay() {
        return parkedId != null;
    }
}
