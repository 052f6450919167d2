package io.github.camelselective.selector.eval;

import io.github.camelselective.selector.MessageView;
import org.jspecify.annotations.Nullable;

/**
 * A node of a compiled selector. Negation and SQL's unknown are compiled into the leaves, so above them there are only
 * "all" and "any".
 */
abstract sealed class Check permits Junction, Leaf {
    static final int NO = 0;
    static final int YES = 1;
    /** The answer depends on something that cannot be read. */
    static final int UNREADABLE = 2;
    /** The answer may depend on the body, which has not been read. Outranks {@link #UNREADABLE}. */
    static final int NEEDS_BODY = 3;

    /**
     * Answers with one of this class's constants.
     *
     * @param body what {@link MessageView#body} gave, or an {@link Operands.Gap}
     */
    abstract int test(MessageView message, @Nullable Object body);

    /** A rough price, which puts the cheapest of a junction's terms first. */
    abstract long cost();
}
