package io.github.camelselective.analysis;

import io.github.camelselective.selector.tree.Demand;
import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** When a proposition is true, when it is false, and when it is unknown. */
record Truths(Formula whenTrue, Formula whenFalse, Formula whenUnknown) {
    static final Truths NEVER = new Truths(Formula.of(false), Formula.of(false), Formula.of(false));

    /** Asks the real evaluator about each value of the proposition's one input. */
    static Truths of(Proposition proposition, Variable input, Deadline deadline) {
        deadline.spend(input.values().size());
        BitSet[] indexes = {new BitSet(), new BitSet(), new BitSet()};
        for (int i = 0; i < input.values().size(); i++) {
            Object value = input.values().get(i);
            Boolean truth = proposition.truth(name -> value);
            indexes[truth == null ? 2 : truth ? 0 : 1].set(i);
        }
        return new Truths(input.oneOf(indexes[0]), input.oneOf(indexes[1]), input.oneOf(indexes[2]));
    }

    static Truths constant(@Nullable Boolean truth) {
        return new Truths(
                Formula.of(Boolean.TRUE.equals(truth)),
                Formula.of(Boolean.FALSE.equals(truth)),
                Formula.of(truth == null));
    }

    static Truths any(List<Truths> cases) {
        return new Truths(
                Formula.join(false, cases.stream().map(Truths::whenTrue).toList()),
                Formula.join(false, cases.stream().map(Truths::whenFalse).toList()),
                Formula.join(false, cases.stream().map(Truths::whenUnknown).toList()));
    }

    Truths and(Formula also) {
        return new Truths(Formula.all(whenTrue, also), Formula.all(whenFalse, also), Formula.all(whenUnknown, also));
    }

    Formula when(Demand.Wanted wanted) {
        Formula known = wanted.takesTrue() ? whenTrue : whenFalse;
        return wanted.takesUnknown() ? Formula.any(known, whenUnknown) : known;
    }
}
