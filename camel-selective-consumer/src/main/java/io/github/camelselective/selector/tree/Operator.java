package io.github.camelselective.selector.tree;

import io.github.camelselective.selector.Internal;
import org.jspecify.annotations.Nullable;

/** An arithmetic operator. */
@Internal
public enum Operator {
    ADD("+"),
    SUBTRACT("-"),
    MULTIPLY("*"),
    DIVIDE("/"),
    REMAINDER("%");

    private final String symbol;

    Operator(String symbol) {
        this.symbol = symbol;
    }

    public String symbol() {
        return symbol;
    }

    public boolean isAdditive() {
        return this == ADD || this == SUBTRACT;
    }

    /** Takes numbers as {@code Values.number} gives them. Null on overflow and on integer division by zero. */
    public @Nullable Number apply(Number left, Number right) {
        if (left instanceof Double || right instanceof Double) {
            return onDecimals(left.doubleValue(), right.doubleValue());
        }
        if (left instanceof Float || right instanceof Float) {
            return (float) onDecimals(left.floatValue(), right.floatValue());
        }
        try {
            return onWholes(left.longValue(), right.longValue());
        } catch (ArithmeticException undefined) {
            return null;
        }
    }

    private double onDecimals(double left, double right) {
        return switch (this) {
            case ADD -> left + right;
            case SUBTRACT -> left - right;
            case MULTIPLY -> left * right;
            case DIVIDE -> left / right;
            case REMAINDER -> left % right;
        };
    }

    private long onWholes(long left, long right) {
        return switch (this) {
            case ADD -> Math.addExact(left, right);
            case SUBTRACT -> Math.subtractExact(left, right);
            case MULTIPLY -> Math.multiplyExact(left, right);
            // The least long divided by -1 wraps around without an exception.
            case DIVIDE -> right == -1 ? Math.negateExact(left) : left / right;
            case REMAINDER -> left % right;
        };
    }
}
