package io.github.camelselective.selector;

import org.jspecify.annotations.Nullable;

/**
 * A comparison, {@code IN}, {@code LIKE} or {@code IS NULL}, and the truth values that count as a yes.
 *
 * <p>A subclass for each shape would make every call megamorphic. So this one class holds the quick tests of a
 * header of the usual type against a literal, and leaves the rest to {@link Predicate}, which defines the meaning.
 */
final class Leaf extends Check {
    // The shapes, cheapest and most often false first.
    private static final int TEXT_EQUALS = 0;
    private static final int BOOLEAN_EQUALS = 1;
    private static final int WHOLE_RANGE = 2;
    private static final int DECIMAL = 3;
    private static final int PREFIX = 4;
    private static final int IN_LIST = 5;
    private static final int PRESENCE = 6;
    private static final int OTHER = 7;

    private final Predicate predicate;
    /** The header whose value alone decides, or null when the predicate reads anything else. */
    private final @Nullable String header;

    private final int shape;
    private final String text;
    private final long low;
    private final long high;
    /** The answer when a quick test holds; its opposite when it does not. */
    private final int onHit;

    private final int accepted;

    /** @param accepted a mask of {@link Truth} values that holds exactly one of true and false */
    Leaf(Condition condition, int accepted, boolean strict) {
        this.predicate = new Predicate(condition, strict);
        this.accepted = accepted;
        this.header = predicate.soleHeader();
        int shape = OTHER;
        String text = "";
        long low = Long.MIN_VALUE;
        long high = Long.MAX_VALUE;
        boolean inverted = false;
        if (condition instanceof Condition.Compare compare) {
            Comparison operator = compare.operator();
            inverted = operator == Comparison.NE;
            if (compare.right() instanceof Operand.Text literal && !operator.isOrdering()) {
                shape = TEXT_EQUALS;
                text = literal.value();
            } else if (compare.right() instanceof Operand.Bool literal && !operator.isOrdering()) {
                shape = BOOLEAN_EQUALS;
                inverted ^= !literal.value();
            } else if (compare.right() instanceof Operand.Whole literal) {
                shape = WHOLE_RANGE;
                // "Below" is "not at least", which avoids a bound one past the end of the longs.
                inverted |= operator == Comparison.LT || operator == Comparison.GT;
                low = operator == Comparison.LE || operator == Comparison.GT ? low : literal.value();
                high = operator == Comparison.GE || operator == Comparison.LT ? high : literal.value();
            } else if (compare.right() instanceof Operand.Decimal) {
                shape = DECIMAL;
            }
        } else if (condition instanceof Condition.Like like && like.pattern().isPrefix()) {
            shape = PREFIX;
            text = like.pattern().prefix();
        } else if (condition instanceof Condition.In) {
            shape = IN_LIST;
        } else if (condition instanceof Condition.IsNull) {
            shape = PRESENCE;
        }
        this.shape = shape;
        this.text = text;
        this.low = low;
        this.high = high;
        this.onHit = answer(Truth.of(!inverted));
    }

    @Override
    int test(MessageView message, @Nullable Object body) {
        if (header == null) {
            return answer(predicate.truth(message, body));
        }
        Object value = Operands.header(message, header);
        if (shape == TEXT_EQUALS) {
            if (value instanceof String actual) {
                return quick(text.equals(actual));
            }
        } else if (shape == WHOLE_RANGE) {
            if (value instanceof Integer actual) {
                return inRange(actual);
            }
            if (value instanceof Long actual) {
                return inRange(actual);
            }
        } else if (shape == BOOLEAN_EQUALS) {
            if (value instanceof Boolean actual) {
                return quick(actual);
            }
        } else if (shape == PREFIX && value instanceof String actual) {
            return quick(actual.startsWith(text));
        }
        return answer(predicate.truthOf(value));
    }

    private int inRange(long value) {
        return quick(Long.compareUnsigned(value - low, high - low) <= 0);
    }

    private int quick(boolean hit) {
        return hit ? onHit : onHit ^ 1;
    }

    private int answer(int truth) {
        if (truth < 0) {
            return truth == Predicate.NEEDS_BODY ? NEEDS_BODY : UNREADABLE;
        }
        return (truth & accepted) != 0 ? YES : NO;
    }

    @Override
    long cost() {
        return header == null ? 100 : 10 + shape;
    }

    Predicate predicate() {
        return predicate;
    }
}
