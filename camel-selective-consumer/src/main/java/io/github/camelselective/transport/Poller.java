package io.github.camelselective.transport;

import io.github.camelselective.selector.Internal;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** Takes messages from a channel one at a time, and fetches none ahead. Thread-safe. */
@Internal
public interface Poller {
    void start() throws Exception;

    /** The next message, or null when none has come in that time. Several can be in hand at once. */
    @Nullable
    Inbound poll(Duration patience) throws Exception;

    /** Gives back whatever is still in hand. */
    void stop() throws Exception;
}
