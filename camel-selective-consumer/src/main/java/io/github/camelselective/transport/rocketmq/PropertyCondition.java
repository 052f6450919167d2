package io.github.camelselective.transport.rocketmq;

import io.github.camelselective.plan.Filter;
import io.github.camelselective.selector.tree.Comparison;
import java.util.List;
import java.util.stream.Collectors;
import org.apache.rocketmq.common.message.MessageConst;
import org.jspecify.annotations.Nullable;

/**
 * One condition of RocketMQ's SQL92.
 *
 * @param values texts, or for a numeric condition one {@code double} as Java prints it
 * @param holds whether it is the plain condition, or else its {@code NOT} form. A missing property passes neither, except
 *     {@code IS NULL}
 */
record PropertyCondition(String property, Kind kind, List<String> values, boolean holds) {
    static final String TAGS = MessageConst.PROPERTY_TAGS;

    enum Kind {
        NULL,
        IN,
        STARTSWITH,
        ENDSWITH,
        CONTAINS,
        EQ,
        NE,
        LT,
        LE,
        GT,
        GE
    }

    static Filter<PropertyCondition> isNull(String property, boolean holds) {
        return Filter.of(new PropertyCondition(property, Kind.NULL, List.of(), holds));
    }

    static Filter<PropertyCondition> present(String property) {
        return isNull(property, false);
    }

    static Filter<PropertyCondition> in(String property, List<String> texts, boolean holds) {
        return Filter.of(new PropertyCondition(property, Kind.IN, texts, holds));
    }

    static Filter<PropertyCondition> part(String property, Kind kind, String text, boolean holds) {
        return Filter.of(new PropertyCondition(property, kind, List.of(text), holds));
    }

    /** The broker parses a value as the literal's type, and only a double takes every number. */
    static Filter<PropertyCondition> number(String property, Comparison operator, double value) {
        return part(property, Kind.valueOf(operator.name()), Double.toString(value), true);
    }

    /** Whether the broker throws when the property is not a number. */
    boolean isNumeric() {
        return kind.compareTo(Kind.EQ) >= 0;
    }

    /** Whether a tag subscription says the same. It trims each tag, splits at || and reads * as all. */
    boolean isTagList() {
        return property.equals(TAGS)
                && kind == Kind.IN
                && holds
                && values.stream()
                        .allMatch(tag ->
                                !tag.isEmpty() && tag.equals(tag.trim()) && !tag.contains("||") && !tag.equals("*"));
    }

    /** The broker's answer, where a throw counts as false. */
    boolean passes(@Nullable String value) {
        if (value == null) {
            return kind == Kind.NULL && holds;
        }
        try {
            return holds == isTrueOf(value);
        } catch (NumberFormatException thrownAtTheBrokerToo) {
            return false;
        }
    }

    private boolean isTrueOf(String value) {
        return switch (kind) {
            case NULL -> false;
            case IN -> values.contains(value);
            case STARTSWITH -> value.startsWith(values.get(0));
            case ENDSWITH -> value.endsWith(values.get(0));
            case CONTAINS -> value.contains(values.get(0));
            case EQ -> order(value) == 0;
            case NE -> order(value) != 0;
            case LT -> order(value) < 0;
            case LE -> order(value) <= 0;
            case GT -> order(value) > 0;
            case GE -> order(value) >= 0;
        };
    }

    private int order(String value) {
        return Double.compare(Double.parseDouble(value), Double.parseDouble(values.get(0)));
    }

    String sql() {
        if (isNumeric()) {
            return property + " " + Comparison.valueOf(kind.name()).symbol() + " " + values.get(0);
        }
        String not = holds ? " " : " NOT ";
        if (kind == Kind.NULL) {
            return property + " IS" + not + "NULL";
        }
        String texts =
                values.stream().map(text -> "'" + text.replace("'", "''") + "'").collect(Collectors.joining(", "));
        if (kind != Kind.IN) {
            return property + not + kind + " " + texts;
        }
        return property + (values.size() == 1 ? (holds ? " = " : " <> ") + texts : not + "IN (" + texts + ")");
    }

    /** The filter in brackets, inside which the broker's parser cannot stop silently at an unknown word. */
    static String sql(Filter<PropertyCondition> filter) {
        if (filter instanceof Filter.Test<PropertyCondition> leaf) {
            return "(" + leaf.test().sql() + ")";
        }
        if (filter.terms().isEmpty()) {
            return filter.isAll() ? "(1 = 1)" : "(1 = 0)";
        }
        return filter.terms().stream()
                .map(term -> term instanceof Filter.Test<PropertyCondition> leaf
                        ? leaf.test().sql()
                        : sql(term))
                .collect(Collectors.joining(
                        filter instanceof Filter.And<PropertyCondition> ? " AND " : " OR ", "(", ")"));
    }
}
