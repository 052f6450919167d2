package io.github.camelselective.selector.text;

import io.github.camelselective.selector.Internal;

/**
 * A place in a selector's text, shown so that it is safe to log.
 *
 * @param position "column 3", or "line 2, column 3" in text of several lines
 * @param picture the text around the place, and a line with a caret under it
 */
@Internal
public record Excerpt(int line, int column, String position, String picture) {
    private static final int CONTEXT = 40;
    private static final String ELLIPSIS = "...";

    public static Excerpt at(String text, int offset) {
        int line = 1;
        int lineStart = 0;
        for (int i = 0; i < offset; i++) {
            if (isLineBreak(text.charAt(i)) && !text.startsWith("\r\n", i)) {
                line++;
                lineStart = i + 1;
            }
        }
        int lineEnd = offset;
        while (lineEnd < text.length() && !isLineBreak(text.charAt(lineEnd))) {
            lineEnd++;
        }
        int column = text.codePointCount(lineStart, offset) + 1;
        String before = column - 1 > CONTEXT
                ? ELLIPSIS + harmless(text.substring(text.offsetByCodePoints(offset, -CONTEXT), offset))
                : harmless(text.substring(lineStart, offset));
        String after = clip(text.substring(offset, lineEnd), CONTEXT);
        String caret = " ".repeat(before.codePoints().map(Excerpt::width).sum()) + "^";
        boolean severalLines = line > 1 || !text.substring(lineEnd).isBlank();
        String position = (severalLines ? "line " + line + ", " : "") + "column " + column;
        return new Excerpt(line, column, position, "  " + before + after + "\n  " + caret);
    }

    /** A piece of the user's text, short and harmless enough to quote in a hint. */
    public static String clip(String text) {
        return clip(text, CONTEXT);
    }

    public static String clip(String text, int codePoints) {
        int end = 0;
        for (int i = 0; i < codePoints && end < text.length(); i++) {
            end += Character.charCount(text.codePointAt(end));
        }
        return harmless(text.substring(0, end)) + (end < text.length() ? ELLIPSIS : "");
    }

    /** Replaces whatever could forge a log line, drive a terminal or move the caret. */
    private static String harmless(String text) {
        StringBuilder out = new StringBuilder();
        text.codePoints().forEach(c -> out.appendCodePoint(harmless(c)));
        return out.toString();
    }

    private static int harmless(int c) {
        return switch (Character.getType(c)) {
            case Character.CONTROL -> Spelling.isSpace((char) c) ? ' ' : '?';
            case Character.FORMAT, Character.SURROGATE, Character.LINE_SEPARATOR, Character.PARAGRAPH_SEPARATOR -> '?';
            default -> c;
        };
    }

    private static boolean isLineBreak(char c) {
        return c == '\n' || c == '\r';
    }

    /** The cells that a terminal gives the character: two for East Asian scripts and emoji, none for an accent. */
    private static int width(int c) {
        int type = Character.getType(c);
        if (type == Character.NON_SPACING_MARK || type == Character.ENCLOSING_MARK) {
            return 0;
        }
        boolean wide = (c >= 0x1100 && c <= 0x115F)
                || (c >= 0x2E80 && c <= 0xA4CF)
                || (c >= 0xAC00 && c <= 0xD7A3)
                || (c >= 0xF900 && c <= 0xFAFF)
                || (c >= 0xFE30 && c <= 0xFE6F)
                || (c >= 0xFF01 && c <= 0xFF60)
                || (c >= 0xFFE0 && c <= 0xFFE6)
                || (c >= 0x1F300 && c <= 0x1FAFF)
                || (c >= 0x20000 && c <= 0x3FFFD);
        return wide ? 2 : 1;
    }
}
