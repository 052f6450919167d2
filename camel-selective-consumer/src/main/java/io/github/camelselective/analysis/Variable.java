package io.github.camelselective.analysis;

import java.util.BitSet;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Something that takes one of a few values, of which null is the missing one. */
record Variable(int id, List<@Nullable Object> values) {
    Formula where(Predicate<@Nullable Object> test) {
        BitSet passing = new BitSet();
        for (int i = 0; i < values.size(); i++) {
            passing.set(i, test.test(values.get(i)));
        }
        return oneOf(passing);
    }

    Formula is(int index) {
        BitSet one = new BitSet();
        one.set(index);
        return oneOf(one);
    }

    Formula oneOf(BitSet indexes) {
        BitSet others = (BitSet) indexes.clone();
        others.flip(0, values.size());
        if (indexes.isEmpty() || others.isEmpty()) {
            return Formula.of(others.isEmpty());
        }
        return new Formula.OneOf(id, indexes, others);
    }
}
