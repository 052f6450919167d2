package io.github.camelselective.transport;

import io.github.camelselective.selector.Internal;
import org.jspecify.annotations.Nullable;

/** A copy is larger, or has more headers, than its broker takes. */
@Internal
public final class NoRoomException extends Exception {
    private static final long serialVersionUID = 1L;

    /** Takes the limit in words, such as "the server's max_payload of 1048576 bytes". */
    public NoRoomException(String limit, @Nullable Throwable cause) {
        super("The copy is too large for " + limit + ". Raise that limit.", cause);
    }
}
