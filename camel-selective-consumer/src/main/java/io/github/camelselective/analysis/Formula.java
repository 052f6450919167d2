package io.github.camelselective.analysis;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** A yes-or-no statement about variables that each take one of a few numbered values. It has no negation. */
sealed interface Formula {
    /** The variable takes one of {@code values}, and so none of {@code others}. Neither set is changed afterwards. */
    record OneOf(int variable, BitSet values, BitSet others) implements Formula {}

    record Group(boolean all, List<Formula> terms) implements Formula {
        private static final Group YES = new Group(true, List.of());
        private static final Group NO = new Group(false, List.of());
    }

    static Formula of(boolean constant) {
        return constant ? Group.YES : Group.NO;
    }

    static Formula all(Formula... terms) {
        return join(true, List.of(terms));
    }

    static Formula any(Formula... terms) {
        return join(false, List.of(terms));
    }

    /** Flattens, drops constants, and merges the terms on one variable into one. */
    static Formula join(boolean all, List<Formula> terms) {
        Map<Integer, OneOf> byVariable = new LinkedHashMap<>();
        List<Formula> groups = new ArrayList<>();
        for (Formula outer : terms) {
            for (Formula term : outer.terms(all)) {
                if (term instanceof OneOf oneOf) {
                    byVariable.merge(oneOf.variable(), oneOf, (a, b) -> merge(all, a, b));
                } else if (term.isConstant(!all)) {
                    return term;
                } else {
                    groups.add(term);
                }
            }
        }
        List<Formula> kept = new ArrayList<>();
        for (OneOf oneOf : byVariable.values()) {
            if ((all ? oneOf.values() : oneOf.others()).isEmpty()) {
                return of(!all);
            }
            if (!(all ? oneOf.others() : oneOf.values()).isEmpty()) {
                kept.add(oneOf);
            }
        }
        kept.addAll(groups);
        return kept.size() == 1 ? kept.get(0) : new Group(all, kept);
    }

    /** The formula as the terms of an "all", or of an "any". */
    default List<Formula> terms(boolean all) {
        return this instanceof Group group && group.all() == all ? group.terms() : List.of(this);
    }

    default boolean isConstant(boolean value) {
        return this instanceof Group group
                && group.all() == value
                && group.terms().isEmpty();
    }

    /** Takes the value chosen for each variable. */
    default boolean holds(int[] choice) {
        if (this instanceof OneOf oneOf) {
            return oneOf.values().get(choice[oneOf.variable()]);
        }
        Group group = (Group) this;
        for (Formula term : group.terms()) {
            if (term.holds(choice) != group.all()) {
                return !group.all();
            }
        }
        return group.all();
    }

    private static OneOf merge(boolean all, OneOf a, OneOf b) {
        BitSet values = (BitSet) a.values().clone();
        BitSet others = (BitSet) a.others().clone();
        if (all) {
            values.and(b.values());
            others.or(b.others());
        } else {
            values.or(b.values());
            others.and(b.others());
        }
        return new OneOf(a.variable(), values, others);
    }
}
