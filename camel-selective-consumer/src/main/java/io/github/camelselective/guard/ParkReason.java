package io.github.camelselective.guard;

import java.util.Locale;

/** Why a message is parked. */
public enum ParkReason {
    UNCLAIMED,
    FAILED;

    /** The spelling that is stored on a parked message. */
    public String label() {
        return name().toLowerCase(Locale.ROOT);
    }
}
