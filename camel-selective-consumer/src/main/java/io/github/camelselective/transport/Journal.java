package io.github.camelselective.transport;

import io.github.camelselective.selector.Internal;
import java.time.Duration;
import java.util.List;

/**
 * A few short lines of text that outlive the JVM, kept on the broker and shared by the consumers of one channel. They
 * say which messages were in progress at a crash, and which outages have left messages to replay. Thread-safe.
 *
 * <p>It is nearly always empty. Reading an empty one creates nothing, if the broker allows that. A line that nobody
 * clears goes after {@link #LIFETIME}.
 */
@Internal
public interface Journal {
    Duration LIFETIME = Duration.ofDays(14);

    /** The lines under a key, in any order. The key is any text, and may come from a message. */
    List<String> read(String key) throws Exception;

    /** Returns once the broker has the line. */
    void add(String key, String line) throws Exception;

    void clear(String key) throws Exception;
}
