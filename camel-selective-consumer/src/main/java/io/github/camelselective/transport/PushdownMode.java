package io.github.camelselective.transport;

/** How much of a selector the broker is given. */
public enum PushdownMode {
    /** As much as is safe. */
    AUTO,
    /** Nothing. */
    OFF,
    /** As {@link #AUTO}, but the route does not start when that is nothing. */
    REQUIRED
}
