package io.github.camelselective.selector;

import java.util.List;

/** Internal. A node of the selector tree that yields a value. */
public sealed interface Operand {
    record Header(String name) implements Operand {}

    /** A field of the body. Each step is a {@code String} key or an {@code Integer} index. */
    record BodyField(List<Object> steps) implements Operand {
        public BodyField {
            steps = List.copyOf(steps);
        }
    }

    sealed interface Literal extends Operand {}

    record Text(String value) implements Literal {}

    record Whole(long value) implements Literal {}

    /** Always finite. */
    record Decimal(double value) implements Literal {}

    record Bool(boolean value) implements Literal {}
}
