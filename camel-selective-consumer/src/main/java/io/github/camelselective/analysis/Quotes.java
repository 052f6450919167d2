package io.github.camelselective.analysis;

/** Keeps what a finding repeats of a rule or a message on one short line. */
final class Quotes {
    private Quotes() {}

    /** Cuts long text, and spells out the characters that would not show or would break the line. */
    static String clip(String text, int length) {
        StringBuilder out = new StringBuilder();
        text.codePoints().limit(length).forEach(point -> {
            if (isHidden(point)) {
                out.append("\\u%04X".formatted(point));
            } else {
                out.appendCodePoint(point);
            }
        });
        return text.codePointCount(0, text.length()) > length ? out + "..." : out.toString();
    }

    static boolean isHidden(int point) {
        return Character.isISOControl(point)
                || Character.getType(point) == Character.FORMAT
                || (point != ' ' && Character.isSpaceChar(point));
    }
}
