package io.github.camelselective.selector;

import io.github.camelselective.selector.text.Excerpt;

/**
 * A selector's text is refused. The message gives the place, the cause and the remedy:
 *
 * <pre>
 * Invalid sql in route 'orders-tw', column 10:
 *   region = "TW"
 *            ^
 * Double quotes name a header. For text, write 'TW'.
 * </pre>
 */
public final class InvalidSelectorException extends IllegalArgumentException {
    private static final long serialVersionUID = 1L;

    private final String option;
    private final int line;
    private final int column;
    private final String detail;

    @Internal
    public static InvalidSelectorException at(String option, Excerpt excerpt, String hint) {
        return new InvalidSelectorException(
                option,
                "",
                excerpt.line(),
                excerpt.column(),
                excerpt.position() + ":\n" + excerpt.picture() + "\n" + hint);
    }

    private InvalidSelectorException(String option, String place, int line, int column, String detail) {
        super("Invalid " + option + place + ", " + detail);
        this.option = option;
        this.line = line;
        this.column = column;
        this.detail = detail;
    }

    /** A copy that says where the selector was written, such as {@code route 'orders-tw'}. */
    @Internal
    public InvalidSelectorException in(String place) {
        InvalidSelectorException copy = new InvalidSelectorException(option, " in " + place, line, column, detail);
        copy.setStackTrace(getStackTrace());
        return copy;
    }

    /** The line of the mistake within the selector's text, from 1. */
    public int line() {
        return line;
    }

    /** The column of the mistake, in code points from 1. */
    public int column() {
        return column;
    }
}
