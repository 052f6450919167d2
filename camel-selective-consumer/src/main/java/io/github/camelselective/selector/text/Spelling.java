package io.github.camelselective.selector.text;

import io.github.camelselective.selector.Internal;
import org.jspecify.annotations.Nullable;

/** Reads the number or boolean that a message's text spells, by the rules that {@code Values} states. */
@Internal
public final class Spelling {
    public static final long NOT_PLAIN = Long.MIN_VALUE;

    private static final int DIGITS_THAT_FIT_A_LONG = 18;
    private static final double[] POWERS_OF_TEN = {
        1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15
    };

    private Spelling() {}

    public static boolean isSpace(char c) {
        return c == ' ' || c == '\t' || c == '\n' || c == '\f' || c == '\r';
    }

    public static boolean isDigit(int c) {
        return c >= '0' && c <= '9';
    }

    /** Reads the usual spelling of an integer without allocating. Any other text gives {@link #NOT_PLAIN}. */
    public static long plainWhole(String text) {
        int start = text.startsWith("-") ? 1 : 0;
        int end = text.length();
        if (start == end || end - start > DIGITS_THAT_FIT_A_LONG) {
            return NOT_PLAIN;
        }
        long value = 0;
        for (int at = start; at < end; at++) {
            char c = text.charAt(at);
            if (!isDigit(c)) {
                return NOT_PLAIN;
            }
            value = value * 10 + (c - '0');
        }
        return start == 0 ? value : -value;
    }

    /** Reads the usual spelling of a fraction without allocating. Any other text gives NaN. */
    public static double plainDecimal(String text) {
        int start = text.startsWith("-") ? 1 : 0;
        int end = text.length();
        if (end - start < 2 || end - start > POWERS_OF_TEN.length) {
            return Double.NaN;
        }
        long digits = 0;
        int point = -1;
        for (int at = start; at < end; at++) {
            char c = text.charAt(at);
            if (isDigit(c)) {
                digits = digits * 10 + (c - '0');
            } else if (c == '.' && point < 0) {
                point = at;
            } else {
                return Double.NaN;
            }
        }
        if (point < 0) {
            return Double.NaN;
        }
        // With 15 digits at most both sides are exact, so the division rounds as Double.parseDouble would.
        double value = (double) digits / POWERS_OF_TEN[end - point - 1];
        return start == 0 ? value : -value;
    }

    public static @Nullable Number number(String text) {
        int start = firstNonSpace(text);
        int end = endOfNonSpace(text, start);
        int integerStart = afterSign(text, start);
        int integerEnd = afterDigits(text, integerStart);
        int at = integerEnd;
        boolean hasDigits = integerEnd > integerStart;
        if (at < end && text.charAt(at) == '.') {
            at = afterDigits(text, at + 1);
            hasDigits |= at > integerEnd + 1;
        }
        if (at < end && (text.charAt(at) == 'e' || text.charAt(at) == 'E')) {
            int exponent = afterSign(text, at + 1);
            at = afterDigits(text, exponent);
            hasDigits &= at > exponent;
        }
        if (!hasDigits || at != end) {
            return null;
        }
        if (integerEnd == end) {
            try {
                return Long.parseLong(text, start, end, 10);
            } catch (NumberFormatException tooLarge) {
                return Double.valueOf(text);
            }
        }
        return Double.valueOf(text);
    }

    public static @Nullable Boolean bool(String text) {
        int start = firstNonSpace(text);
        int end = endOfNonSpace(text, start);
        if (spells(text, start, end, "TRUE")) {
            return true;
        }
        return spells(text, start, end, "FALSE") ? Boolean.FALSE : null;
    }

    /** Ignores the case of ASCII letters only: {@code equalsIgnoreCase} takes a dotless i for an I. */
    public static boolean spells(String text, int start, int end, String capitals) {
        if (end - start != capitals.length()) {
            return false;
        }
        for (int i = 0; i < capitals.length(); i++) {
            if ((text.charAt(start + i) & ~0x20) != capitals.charAt(i)) {
                return false;
            }
        }
        return true;
    }

    private static int firstNonSpace(String text) {
        int at = 0;
        while (at < text.length() && isSpace(text.charAt(at))) {
            at++;
        }
        return at;
    }

    private static int endOfNonSpace(String text, int start) {
        int end = text.length();
        while (end > start && isSpace(text.charAt(end - 1))) {
            end--;
        }
        return end;
    }

    private static int afterSign(String text, int at) {
        return text.startsWith("-", at) || text.startsWith("+", at) ? at + 1 : at;
    }

    private static int afterDigits(String text, int start) {
        int at = start;
        while (at < text.length() && isDigit(text.charAt(at))) {
            at++;
        }
        return at;
    }
}
