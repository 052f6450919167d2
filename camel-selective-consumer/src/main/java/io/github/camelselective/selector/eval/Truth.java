package io.github.camelselective.selector.eval;

/** SQL's three truth values as bits, so that a set of them is a mask. */
final class Truth {
    static final int FALSE = 1;
    static final int TRUE = 2;
    static final int UNKNOWN = 4;

    private Truth() {}

    static int of(boolean value) {
        return value ? TRUE : FALSE;
    }
}
