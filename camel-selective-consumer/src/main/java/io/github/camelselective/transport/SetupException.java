package io.github.camelselective.transport;

import org.jspecify.annotations.Nullable;

/** Internal. A set-up that is wrong or unsafe, with its cause and its remedy. */
public final class SetupException extends IllegalArgumentException {
    private static final long serialVersionUID = 1L;

    public SetupException(String cause, String remedy) {
        super(cause + " " + remedy);
    }

    public SetupException(String cause, String remedy, Throwable source) {
        super(cause + " " + remedy, source);
    }

    private SetupException(String message, @Nullable Throwable source) {
        super(message, source);
    }

    /** The same error, saying where it is. */
    public SetupException in(String place) {
        SetupException placed = new SetupException("Cannot start " + place + ". " + getMessage(), getCause());
        placed.setStackTrace(getStackTrace());
        return placed;
    }
}
