package io.github.camelselective.selector;

import org.jspecify.annotations.Nullable;

/** A selector's answer depends on a part of the message that cannot be read, such as a broken JSON body. */
public final class UnreadableMessageException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    public UnreadableMessageException(String message, @Nullable Throwable cause) {
        super(message, cause);
    }
}
