package io.github.camelselective.selector.parser;

import io.github.camelselective.selector.tree.Condition;
import io.github.camelselective.selector.tree.Operand;

/**
 * A parsed stretch of SQL, from {@code start} to {@code end}. Only what follows an opening bracket shows whether it
 * holds a condition or a value, so the parser carries either.
 */
sealed interface Term {
    int start();

    record Test(Condition condition, int start) implements Term {}

    record Value(Operand operand, int start, int end, Form form) implements Term {}

    /** How a value was written, which the tree forgets and the hints need. */
    enum Form {
        BARE_NAME,
        QUOTED_NAME,
        OTHER
    }
}
