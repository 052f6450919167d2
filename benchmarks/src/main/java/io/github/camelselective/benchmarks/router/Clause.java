package io.github.camelselective.benchmarks.router;

import java.util.List;
import java.util.stream.Collectors;

/** One condition of a subscription, which each contender spells in its own language. */
record Clause(String header, Op op, List<?> values) {
    enum Op {
        EQ,
        NE,
        IN,
        NOT_IN,
        GE,
        LT,
        BETWEEN,
        PREFIX,
        CONTAINS,
        IS_NULL,
        NOT_NULL,
        /** Its values are clauses, of which one must hold. */
        ANY
    }

    static Clause of(String header, Op op, Object... values) {
        return new Clause(header, op, List.of(values));
    }

    static Clause any(List<Clause> alternatives) {
        return new Clause("", Op.ANY, alternatives);
    }

    static String sql(List<Clause> all) {
        return all.stream().map(Clause::sql).collect(Collectors.joining(" AND "));
    }

    List<Clause> alternatives() {
        return op == Op.ANY ? values.stream().map(Clause.class::cast).toList() : List.of(this);
    }

    String sql() {
        return switch (op) {
            case EQ -> header + " = " + literals("'");
            case NE -> "NOT (" + header + " = " + literals("'") + ")";
            case IN -> header + " IN (" + literals("'") + ")";
            case NOT_IN -> header + " NOT IN (" + literals("'") + ")";
            case GE -> header + " >= " + values.get(0);
            case LT -> header + " < " + values.get(0);
            case BETWEEN -> header + " BETWEEN " + values.get(0) + " AND " + values.get(1);
            case PREFIX -> header + " LIKE '" + values.get(0) + "%'";
            case CONTAINS -> header + " LIKE '%" + values.get(0) + "%'";
            case IS_NULL -> header + " IS NULL";
            case NOT_NULL -> header + " IS NOT NULL";
            case ANY -> alternatives().stream().map(Clause::sql).collect(Collectors.joining(" OR ", "(", ")"));
        };
    }

    /** As event-ruler's JSON for the header's value. */
    String rulerPattern() {
        return switch (op) {
            case EQ, IN -> literals("\"");
            case NE, NOT_IN -> "{\"anything-but\": [" + literals("\"") + "]}";
            case GE -> "{\"numeric\": [\">=\", " + values.get(0) + "]}";
            case LT -> "{\"numeric\": [\"<\", " + values.get(0) + "]}";
            case BETWEEN -> "{\"numeric\": [\">=\", " + values.get(0) + ", \"<=\", " + values.get(1) + "]}";
            case PREFIX -> "{\"prefix\": " + literals("\"") + "}";
            case CONTAINS -> "{\"wildcard\": \"*" + values.get(0) + "*\"}";
            case IS_NULL, NOT_NULL -> "{\"exists\": " + (op == Op.NOT_NULL) + "}";
            case ANY -> throw new IllegalStateException("Each alternative is a pattern of its own");
        };
    }

    /** As Camel's Simple, which has no brackets: it reads from the left, so an {@code ANY} must come first. */
    String simple() {
        String value = "${header." + header + "}";
        return switch (op) {
            case EQ -> value + " == " + literals("'");
            case NE -> value + " != " + literals("'");
            case IN -> value + " in '" + literals("").replace(" ", "") + "'";
            case NOT_IN -> value + " !in '" + literals("").replace(" ", "") + "'";
            case GE -> value + " >= " + values.get(0);
            case LT -> value + " < " + values.get(0);
            case BETWEEN -> value + " >= " + values.get(0) + " && " + value + " <= " + values.get(1);
            case PREFIX -> value + " startsWith " + literals("'");
            case CONTAINS -> value + " contains " + literals("'");
            case IS_NULL -> value + " == null";
            case NOT_NULL -> value + " != null";
            case ANY -> alternatives().stream().map(Clause::simple).collect(Collectors.joining(" || "));
        };
    }

    private String literals(String quote) {
        return values.stream()
                .map(value -> value instanceof String ? quote + value + quote : value.toString())
                .collect(Collectors.joining(", "));
    }
}
