package io.github.camelselective.rules;

import org.jspecify.annotations.Nullable;

/** A mistake in a rule set. The message gives the file, line and rule, then the cause and the remedy. */
public final class InvalidRuleSetException extends IllegalArgumentException {
    private static final long serialVersionUID = 1L;

    private final String source;
    private final int line;
    private final @Nullable String rule;

    InvalidRuleSetException(Place place, String causeAndRemedy) {
        super("Rule set " + place + ": " + causeAndRemedy);
        this.source = place.source();
        this.line = place.line();
        this.rule = place.rule();
    }

    public String source() {
        return source;
    }

    /** Counted from 1, or 0 when the mistake is on no one line. */
    public int line() {
        return line;
    }

    /** The name of the rule that holds the mistake, if one does. */
    public @Nullable String rule() {
        return rule;
    }
}
