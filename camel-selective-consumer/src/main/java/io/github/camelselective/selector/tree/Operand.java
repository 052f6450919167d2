package io.github.camelselective.selector.tree;

import io.github.camelselective.selector.Internal;
import java.util.List;

/** A node of the selector tree that yields a value. */
@Internal
public sealed interface Operand {
    record Header(String name) implements Operand {
        public Header {
            // The many rules of a large rule set name the same few headers.
            name = name.intern();
        }
    }

    /** A field of the body. Each step is a {@code String} key or an {@code Integer} index. */
    record BodyField(List<Object> steps) implements Operand {
        public BodyField {
            steps = List.copyOf(steps);
        }
    }

    sealed interface Literal extends Operand {}

    record Text(String value) implements Literal {}

    record Whole(long value) implements Literal {}

    /** Always finite, and never the negative zero. */
    record Decimal(double value) implements Literal {
        public Decimal {
            value = value == 0 ? 0 : value;
        }
    }

    record Bool(boolean value) implements Literal {
        private static final Bool TRUE = new Bool(true);
        private static final Bool FALSE = new Bool(false);

        public static Bool of(boolean value) {
            return value ? TRUE : FALSE;
        }
    }

    /**
     * A chain of one or more steps of the same precedence, applied from the left. It is a list so that a long chain is
     * not a deep tree. Missing when a value is missing or no number, on overflow, and on integer division by zero.
     */
    record Arithmetic(Operand first, List<Step> steps) implements Operand {
        public Arithmetic {
            steps = List.copyOf(steps);
        }

        public record Step(Operator operator, Operand operand) {}
    }

    /** Unary minus. Missing in the same cases as {@link Arithmetic}. */
    record Negate(Operand value) implements Operand {}

    /** {@code UPPER} or {@code LOWER}. Missing unless the value is text. The result never reads as anything but text. */
    record ChangeCase(Operand value, boolean upper) implements Operand {}
}
