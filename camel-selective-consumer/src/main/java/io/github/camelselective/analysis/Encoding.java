package io.github.camelselective.analysis;

import io.github.camelselective.analysis.Formula.OneOf;
import io.github.camelselective.selector.tree.Demand;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** For each rule, a formula for "it matches" and one for "it does not", and the questions that they can answer. */
final class Encoding {
    private static final int LAZY_ROUNDS = 48;
    private static final int PLAINER_VALUES_TRIED = 64;

    /**
     * @param choice null if there is no such message
     * @param avoided the rules that had to be steered clear of; when there is no message, they are the reason
     */
    @SuppressWarnings("ArrayRecordComponent") // Never compared, and makePlain changes it in place.
    record Result(int @Nullable [] choice, BitSet avoided) {}

    private record Escape(int rule, BitSet values) {}

    private final Space space;
    private final Function<Proposition, Truths> truths;
    private final Deadline deadline;
    private final Solver search;
    private final List<Formula> hits = new ArrayList<>();
    private final List<Formula> misses = new ArrayList<>();
    private final Map<Proposition, Map<Demand.Wanted, Formula>> leaves = new HashMap<>();
    private final BitSet[] allowed;
    /** By variable: the values that alone make a rule miss. */
    private final List<List<Escape>> escapes = new ArrayList<>();
    /** By variable and value, filled as they are asked for: the rules that this makes miss. */
    private final List<Map<Integer, BitSet>> escaped = new ArrayList<>();

    Encoding(Space space, Function<Proposition, Truths> truths, boolean writableOnly, Deadline deadline) {
        this.space = space;
        this.truths = truths;
        this.deadline = deadline;
        this.search = new Solver(deadline);
        for (Demand demand : space.demands()) {
            hits.add(encode(demand, true));
            misses.add(encode(demand, false));
        }
        this.allowed = space.values(writableOnly);
        for (int variable = 0; variable < allowed.length; variable++) {
            escapes.add(new ArrayList<>());
            escaped.add(new HashMap<>());
        }
        for (int rule = 0; rule < misses.size(); rule++) {
            for (Formula term : misses.get(rule).terms(false)) {
                if (term instanceof OneOf oneOf) {
                    escapes.get(oneOf.variable()).add(new Escape(rule, oneOf.values()));
                }
            }
        }
    }

    /**
     * Looks for a message that the {@code matching} rules match and the first {@code missing} rules do not.
     *
     * <p>Few of those are usually in the way, so each joins the search only once a candidate has run into it.
     */
    Result find(List<Integer> matching, int missing) {
        BitSet avoided = new BitSet();
        if (Arrays.stream(allowed).anyMatch(BitSet::isEmpty)) {
            return new Result(null, avoided);
        }
        for (int round = 0; ; round++) {
            int[] choice = search.solve(goal(matching, avoided), allowed);
            int obstacle = choice == null ? -1 : firstNotMissing(choice, missing);
            if (obstacle < 0) {
                return new Result(choice, avoided);
            }
            avoided.set(obstacle);
            for (int rule = 0; round == LAZY_ROUNDS && rule < missing; rule++) {
                if (matching.isEmpty() || mayBothMatch(rule, matching.get(0))) {
                    avoided.set(rule);
                }
            }
        }
    }

    /** Moves each variable of a result of {@link #find} to the earliest value that will still do. */
    void makePlain(int[] choice, List<Integer> matching, int missing) {
        BitSet avoided = new BitSet();
        avoided.set(0, missing);
        Formula goal = goal(matching, avoided);
        int tries = 0;
        for (int variable = 0; variable < choice.length && tries < 4 * PLAINER_VALUES_TRIED; variable++) {
            int best = choice[variable];
            for (int value = 0; value < Math.min(best, PLAINER_VALUES_TRIED); value++, tries++) {
                choice[variable] = value;
                best = allowed[variable].get(value) && goal.holds(choice) ? value : best;
            }
            choice[variable] = best;
        }
    }

    /** A quick test, which is false only if the rules demand different values of one variable. */
    boolean mayBothMatch(int first, int second) {
        deadline.spend(1);
        for (Formula a : hits.get(first).terms(true)) {
            for (Formula b : hits.get(second).terms(true)) {
                if (a instanceof OneOf left
                        && b instanceof OneOf right
                        && left.variable() == right.variable()
                        && !left.values().intersects(right.values())) {
                    return false;
                }
            }
        }
        return true;
    }

    private Formula goal(List<Integer> matching, BitSet avoided) {
        List<Formula> terms = new ArrayList<>();
        matching.forEach(rule -> terms.add(hits.get(rule)));
        avoided.stream().forEach(rule -> terms.add(misses.get(rule)));
        return new Formula.Group(true, terms);
    }

    private int firstNotMissing(int[] choice, int count) {
        BitSet suspects = new BitSet();
        suspects.set(0, count);
        for (int variable = 0; variable < choice.length && !suspects.isEmpty(); variable++) {
            suspects.andNot(escapedBy(variable, choice[variable]));
        }
        for (int rule = suspects.nextSetBit(0); rule >= 0; rule = suspects.nextSetBit(rule + 1)) {
            deadline.spend(1);
            if (!misses.get(rule).holds(choice)) {
                return rule;
            }
        }
        return -1;
    }

    private BitSet escapedBy(int variable, int value) {
        return escaped.get(variable).computeIfAbsent(value, key -> {
            BitSet rules = new BitSet();
            for (Escape escape : escapes.get(variable)) {
                if (escape.values().get(value)) {
                    rules.set(escape.rule());
                }
            }
            return rules;
        });
    }

    private Formula encode(Demand demand, boolean met) {
        deadline.spend(4);
        if (demand instanceof Demand.Leaf leaf) {
            Proposition proposition = space.proposition(leaf);
            return leaves.computeIfAbsent(proposition, key -> new EnumMap<>(Demand.Wanted.class))
                    .computeIfAbsent(
                            met ? leaf.wanted() : leaf.wanted().opposite(),
                            wanted -> truths.apply(proposition).when(wanted));
        }
        Demand.Group group = (Demand.Group) demand;
        List<Formula> terms = new ArrayList<>();
        for (Demand term : group.terms()) {
            terms.add(encode(term, met));
        }
        return Formula.join(group.all() == met, terms);
    }
}
