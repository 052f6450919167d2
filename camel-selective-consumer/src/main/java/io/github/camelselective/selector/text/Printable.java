package io.github.camelselective.selector.text;

import io.github.camelselective.selector.Internal;
import java.util.Collection;
import java.util.stream.Collectors;

/** Keeps what an error or a log line repeats of users' text short, on one line, and with nothing hidden. */
@Internal
public final class Printable {
    private static final int MAX_QUOTED = 80;
    private static final int MAX_LISTED = 20;

    private Printable() {}

    /** The text with its {@linkplain #isHidden hidden} characters escaped, cut after {@code limit} characters. */
    public static String line(String text, int limit) {
        StringBuilder out = new StringBuilder();
        text.codePoints().limit(limit).forEach(point -> {
            if (isHidden(point)) {
                out.append("\\u%04x".formatted(point));
            } else {
                out.appendCodePoint(point);
            }
        });
        return text.codePointCount(0, text.length()) > limit ? out + "..." : out.toString();
    }

    /** A name or a short value, in single quotes. */
    public static String quote(String text) {
        return "'" + line(text, MAX_QUOTED) + "'";
    }

    /** The first few names, and how many more there are. */
    public static String list(Collection<String> names) {
        String first = names.stream().limit(MAX_LISTED).collect(Collectors.joining(", "));
        return names.size() > MAX_LISTED ? first + " and " + (names.size() - MAX_LISTED) + " more" : first;
    }

    /** Whether the character would not show, would pass for a plain space, or could break the line. */
    public static boolean isHidden(int point) {
        int type = Character.getType(point);
        return type == Character.CONTROL
                || type == Character.FORMAT
                || type == Character.SURROGATE
                || (point != ' ' && Character.isSpaceChar(point));
    }
}
