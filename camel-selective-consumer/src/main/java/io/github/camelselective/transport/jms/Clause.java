package io.github.camelselective.transport.jms;

import io.github.camelselective.plan.Filter;
import java.util.stream.Collectors;

/**
 * One test in a JMS selector, in the subset on which the brokers agree: the name on the left, and {@code NOT} around
 * one bracketed comparison at most.
 *
 * @param test what follows the name
 */
record Clause(String name, String test, boolean negated) {
    private static final String IS_NULL = "IS NULL";
    private static final String IS_TEXT = "LIKE '%'";

    static Filter<Clause> of(String name, String test, boolean holds) {
        return Filter.of(new Clause(name, test, !holds));
    }

    static Filter<Clause> isNull(String name, boolean holds) {
        return of(name, IS_NULL, holds);
    }

    static Filter<Clause> isText(String name, boolean holds) {
        return of(name, IS_TEXT, holds);
    }

    /** Passes exactly what this clause stops. {@code NOT} alone would not, as it leaves an unknown answer unknown. */
    Filter<Clause> complement() {
        Filter<Clause> opposite = Filter.of(new Clause(name, test, !negated));
        if (test.equals(IS_NULL)) {
            return opposite;
        }
        Filter<Clause> orMissing = isNull(name, true).or(opposite);
        // The brokers take IN to be unknown for a value that is not text.
        return test.startsWith("IN ") ? orMissing.or(isText(name, false)) : orMissing;
    }

    /** The selector text of a filter. */
    static String print(Filter<Clause> filter) {
        if (filter instanceof Filter.Test<Clause> leaf) {
            return leaf.test().toString();
        }
        if (filter.terms().isEmpty()) {
            return filter.isAll() ? "1 = 1" : "1 = 0";
        }
        return filter.terms().stream()
                .map(term -> term instanceof Filter.Test<Clause> ? print(term) : "(" + print(term) + ")")
                .collect(Collectors.joining(filter instanceof Filter.And<Clause> ? " AND " : " OR "));
    }

    @Override
    public String toString() {
        if (!negated) {
            return name + " " + test;
        }
        return test.equals(IS_NULL) ? name + " IS NOT NULL" : "NOT (" + name + " " + test + ")";
    }
}
