package io.github.camelselective.transport;

/** Whether other consumers need the messages that this one does not select. */
public enum ChannelMode {
    /** Decided from the wrapped endpoint. */
    AUTO,
    /** Nobody else needs them. */
    OWN,
    /** Competing consumers may. */
    SHARED
}
