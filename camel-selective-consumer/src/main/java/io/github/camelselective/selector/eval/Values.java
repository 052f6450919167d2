package io.github.camelselective.selector.eval;

import io.github.camelselective.selector.Internal;
import io.github.camelselective.selector.text.Spelling;
import io.github.camelselective.selector.tree.Comparison;
import io.github.camelselective.selector.tree.Operand;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.StandardCharsets;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * How a message's value reads as text, a number or a boolean.
 *
 * <p>A value of any class not named here is present, but unlike everything, itself included.
 *
 * <p>The <em>surrounding spaces</em> that text may have and still spell a number or a boolean are exactly space, tab,
 * line feed, form feed and carriage return.
 */
@Internal
public final class Values {
    private Values() {}

    /**
     * The value as text, or null. Text is a {@code CharSequence}, {@code Character}, {@code UUID}, an enum's name, or a
     * {@code byte[]} of UTF-8 that holds no NUL.
     */
    public static @Nullable String text(@Nullable Object value) {
        if (value instanceof String text) {
            return text;
        }
        if (value instanceof byte[] bytes) {
            return decode(bytes);
        }
        if (value instanceof Enum<?> constant) {
            return constant.name();
        }
        if (value instanceof CharSequence || value instanceof Character || value instanceof UUID) {
            return value.toString();
        }
        return null;
    }

    /**
     * The value as a {@code Long}, {@code Float} or {@code Double}, or null.
     *
     * <p>Unless strict, text spells a number when, surrounding spaces aside, it is
     * {@code [+-]?([0-9]+\.?[0-9]*|\.[0-9]+)([eE][+-]?[0-9]+)?}. So {@code 007} is seven, and {@code 0x7}, {@code 7L},
     * {@code 1,000} and {@code NaN} are no numbers. It is a {@code Long} when it has neither point nor exponent and fits
     * one, and otherwise the nearest {@code Double}. A {@code BigDecimal} or {@code BigInteger} reads as its text would,
     * strict or not.
     */
    public static @Nullable Number number(@Nullable Object value, boolean strict) {
        if (value instanceof Long || value instanceof Double || value instanceof Float) {
            return (Number) value;
        }
        if (value instanceof Integer || value instanceof Short || value instanceof Byte) {
            return ((Number) value).longValue();
        }
        if (value instanceof BigInteger whole) {
            return narrow(whole);
        }
        if (value instanceof BigDecimal decimal) {
            return decimal.scale() == 0 ? narrow(decimal.unscaledValue()) : Double.valueOf(decimal.doubleValue());
        }
        String text = strict ? null : text(value);
        return text == null ? null : Spelling.number(text);
    }

    /** The value as a boolean, or null. Unless strict, text spells one as {@code true} or {@code false} in any case. */
    public static @Nullable Boolean bool(@Nullable Object value, boolean strict) {
        if (value instanceof Boolean bool) {
            return bool;
        }
        String text = strict ? null : text(value);
        return text == null ? null : Spelling.bool(text);
    }

    /** Whether the value is a {@code byte[]} that is not text. It may be a number in an encoding nobody declared. */
    public static boolean isBinary(@Nullable Object value) {
        return value instanceof byte[] bytes && decode(bytes) == null;
    }

    /**
     * Compares two results of {@link #number} as Java does: as doubles if either is one, else as floats if either is
     * one. So NaN is only ever unequal, and the two zeros are equal.
     */
    public static boolean compare(Number left, Comparison operator, Number right) {
        if (left instanceof Double || right instanceof Double) {
            return operator.holdsForDecimals(left.doubleValue(), right.doubleValue());
        }
        if (left instanceof Float || right instanceof Float) {
            return operator.holdsForDecimals(left.floatValue(), right.floatValue());
        }
        return operator.holds(left.longValue(), right.longValue());
    }

    /** Orders texts by code point, which {@link String#compareTo} does not do beyond U+FFFF. */
    public static int compareText(String left, String right) {
        int shared = Math.min(left.length(), right.length());
        int at = 0;
        while (at < shared) {
            int a = left.codePointAt(at);
            int b = right.codePointAt(at);
            if (a != b) {
                return Integer.compare(a, b);
            }
            at += Character.charCount(a);
        }
        return Integer.compare(left.length(), right.length());
    }

    /** The literal as a {@code String}, {@code Long}, {@code Double} or {@code Boolean}. */
    public static Object of(Operand.Literal literal) {
        if (literal instanceof Operand.Text text) {
            return text.value();
        }
        if (literal instanceof Operand.Whole whole) {
            return whole.value();
        }
        if (literal instanceof Operand.Decimal decimal) {
            return decimal.value();
        }
        return ((Operand.Bool) literal).value();
    }

    private static Number narrow(BigInteger whole) {
        if (whole.bitLength() < Long.SIZE) {
            return whole.longValue();
        }
        return whole.doubleValue();
    }

    private static @Nullable String decode(byte[] bytes) {
        boolean ascii = true;
        for (byte b : bytes) {
            if (b == 0) {
                return null;
            }
            ascii &= b > 0;
        }
        if (ascii) {
            return new String(bytes, StandardCharsets.ISO_8859_1);
        }
        try {
            return StandardCharsets.UTF_8
                    .newDecoder()
                    .decode(ByteBuffer.wrap(bytes))
                    .toString();
        } catch (CharacterCodingException notText) {
            return null;
        }
    }
}
