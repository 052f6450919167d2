package io.github.camelselective.selector.eval;

import io.github.camelselective.selector.MessageView;
import io.github.camelselective.selector.UnreadableMessageException;
import io.github.camelselective.selector.eval.Operands.Gap;
import io.github.camelselective.selector.eval.Operands.Unread;
import io.github.camelselective.selector.eval.Operands.Unreadable;
import io.github.camelselective.selector.text.Spelling;
import io.github.camelselective.selector.tree.Comparison;
import io.github.camelselective.selector.tree.Condition;
import io.github.camelselective.selector.tree.Operand;
import io.github.camelselective.selector.tree.Type;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The meaning of a comparison, {@code IN}, {@code LIKE} or {@code IS NULL}, for values of every type. */
final class Predicate {
    // Besides a Truth, the methods here may give one of these.
    static final int UNREADABLE = -1;
    static final int NEEDS_BODY = -2;

    private final Condition condition;
    private final boolean strict;
    private final Operand subject;
    /** Whether the subject's text may read as a number or boolean. Only a message's own text does. */
    private final boolean subjectConverts;
    /** The right side of a comparison, if that is a literal. */
    private final @Nullable Object literal;

    private final @Nullable LiteralSet items;

    Predicate(Condition condition, boolean strict) {
        this.condition = condition;
        this.strict = strict;
        this.subject = subjectOf(condition);
        this.subjectConverts = converts(subject);
        this.literal =
                condition instanceof Condition.Compare compare && compare.right() instanceof Operand.Literal right
                        ? Values.of(right)
                        : null;
        this.items = condition instanceof Condition.In in ? new LiteralSet(in.items()) : null;
    }

    private static Operand subjectOf(Condition condition) {
        if (condition instanceof Condition.Compare compare) {
            return compare.left();
        }
        if (condition instanceof Condition.In in) {
            return in.value();
        }
        return condition instanceof Condition.Like like ? like.value() : ((Condition.IsNull) condition).value();
    }

    private boolean converts(Operand operand) {
        return !strict && Type.of(operand) == Type.ANY;
    }

    Condition condition() {
        return condition;
    }

    /** The header's name, if {@link #truthOf} its value is all there is to do. */
    @Nullable
    String soleHeader() {
        boolean twoSided = condition instanceof Condition.Compare && literal == null;
        return !twoSided && subject instanceof Operand.Header header ? header.name() : null;
    }

    /** The items, if this is an {@code IN} list of texts, and otherwise none. */
    Set<String> listedTexts() {
        return items == null ? Set.of() : items.texts();
    }

    int truth(MessageView message, @Nullable Object body) {
        Object left = Operands.value(subject, message, body, strict);
        if (left == null || literal != null || !(condition instanceof Condition.Compare compare)) {
            return truthOf(left);
        }
        Object right = Operands.value(compare.right(), message, body, strict);
        if (right == null) {
            return Truth.UNKNOWN;
        }
        Gap gap = Operands.gap(left, right);
        return gap != null ? untold(gap) : compare(left, compare.operator(), right, converts(compare.right()));
    }

    /** The truth for this value of the subject, unless the predicate compares it with another that varies. */
    int truthOf(@Nullable Object value) {
        if (value == null) {
            return condition instanceof Condition.IsNull ? Truth.TRUE : Truth.UNKNOWN;
        }
        if (value instanceof Unread || value instanceof Unreadable) {
            return untold((Gap) value);
        }
        if (literal != null) {
            Comparison operator = ((Condition.Compare) condition).operator();
            return literal instanceof Number number
                    ? compareWithNumber(value, operator, number)
                    : compare(value, operator, literal, false);
        }
        if (items != null) {
            return in(value, items);
        }
        if (condition instanceof Condition.Like like) {
            String text = Values.text(value);
            return Truth.of(text != null && like.pattern().matches(text));
        }
        return Truth.FALSE;
    }

    /** Why {@link #truth} gave {@link #UNREADABLE}. */
    UnreadableMessageException failure(MessageView message, @Nullable Object body) {
        Object left = Operands.value(subject, message, body, strict);
        Operand other = condition instanceof Condition.Compare compare ? compare.right() : subject;
        if (left instanceof Unreadable unreadable) {
            return unreadable.cause();
        }
        if (Operands.value(other, message, body, strict) instanceof Unreadable unreadable) {
            return unreadable.cause();
        }
        return Operands.binaryAsNumber(Values.isBinary(left) ? subject : other).cause();
    }

    private static int untold(Gap gap) {
        return gap == Unread.BODY ? NEEDS_BODY : UNREADABLE;
    }

    /** Spares the usual values the boxing of {@link Values#number}. */
    private int compareWithNumber(Object value, Comparison operator, Number number) {
        long whole = plainWhole(value);
        if (whole != Spelling.NOT_PLAIN) {
            return Truth.of(
                    number instanceof Long exact
                            ? operator.holds(whole, exact)
                            : operator.holdsForDecimals((double) whole, number.doubleValue()));
        }
        double decimal = subjectConverts && value instanceof String text ? Spelling.plainDecimal(text) : Double.NaN;
        return Double.isNaN(decimal)
                ? compare(value, operator, number, false)
                : Truth.of(operator.holdsForDecimals(decimal, number.doubleValue()));
    }

    private long plainWhole(Object value) {
        if (value instanceof Integer whole) {
            return whole;
        }
        return subjectConverts && value instanceof String text ? Spelling.plainWhole(text) : Spelling.NOT_PLAIN;
    }

    private int in(Object value, LiteralSet items) {
        if (!items.texts().isEmpty()) {
            String text = Values.text(value);
            return Truth.of(text != null && items.texts().contains(text));
        }
        long whole = plainWhole(value);
        if (whole != Spelling.NOT_PLAIN) {
            return Truth.of(items.hasWhole(whole));
        }
        Number number = Values.number(value, !subjectConverts);
        return number == null ? notANumber(value) : Truth.of(items.hasNumber(number));
    }

    private int compare(Object left, Comparison operator, Object right, boolean rightConverts) {
        if (left instanceof Number || right instanceof Number) {
            Number a = Values.number(left, !subjectConverts);
            Number b = Values.number(right, !rightConverts);
            if (a == null || b == null) {
                return a == null && b == null ? Truth.FALSE : notANumber(a == null ? left : right);
            }
            return Truth.of(Values.compare(a, operator, b));
        }
        if (left instanceof Boolean || right instanceof Boolean) {
            Boolean a = Values.bool(left, !subjectConverts);
            Boolean b = Values.bool(right, !rightConverts);
            return Truth.of(a != null && b != null && !operator.isOrdering() && operator.holds(a.compareTo(b), 0));
        }
        String a = Values.text(left);
        String b = Values.text(right);
        return Truth.of(a != null && b != null && compareTexts(a, operator, b, subjectConverts && rightConverts));
    }

    private static boolean compareTexts(String left, Comparison operator, String right, boolean bothConvert) {
        if (!operator.isOrdering()) {
            return operator.holds(left.equals(right) ? 0 : 1, 0);
        }
        Number a = bothConvert ? Spelling.number(left) : null;
        Number b = a == null ? null : Spelling.number(right);
        return (a != null && b != null)
                ? Values.compare(a, operator, b)
                : operator.holds(Values.compareText(left, right), 0);
    }

    private static int notANumber(Object value) {
        return Values.isBinary(value) ? UNREADABLE : Truth.FALSE;
    }
}
