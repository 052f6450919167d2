package io.github.camelselective.component.router;

/** Which of the matching rules get a message. */
public enum MatchMode {
    /** The first in order gets the exchange itself, and may reply. */
    FIRST,
    /** Each gets a copy. */
    ALL
}
