package io.github.camelselective.analysis;

import io.github.camelselective.selector.tree.Comparison;
import io.github.camelselective.selector.tree.Operand;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.List;
import java.util.NavigableSet;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeSet;
import java.util.function.Predicate;

/** The values of one number type in order, cut into ranges within which every condition gives one answer. */
final class NumberLine {
    /** Each type's values are numbered by consecutive keys, with 0 for zero. NaN has no key. */
    enum Type {
        WHOLE(Long.MIN_VALUE, Long.MAX_VALUE),
        DOUBLE(-0x7ff0_0000_0000_0000L, 0x7ff0_0000_0000_0000L),
        FLOAT(-0x7f80_0000L, 0x7f80_0000L);

        private final long least;
        private final long greatest;

        Type(long least, long greatest) {
            this.least = least;
            this.greatest = greatest;
        }

        private Number value(long key) {
            if (this == WHOLE) {
                return key;
            }
            if (this == FLOAT) {
                return Math.copySign(Float.intBitsToFloat((int) Math.abs(key)), (float) key);
            }
            return Math.copySign(Double.longBitsToDouble(Math.abs(key)), (double) key);
        }
    }

    private static final int MAX_DECIMALS = 20;

    private final Type type;
    /** Beyond this the cuts would fill the heap before the deadline, so none are made. */
    private static final long MOST_REMAINDER_CUTS = 100_000;

    private final NavigableSet<Long> starts = new TreeSet<>();

    NumberLine(Type type) {
        this.type = type;
        starts.add(type.least);
    }

    /** Cuts wherever the answer of a {@link Proposition.Kind#NUMBER_RANGE} can change. */
    void cut(Proposition proposition, Deadline deadline) {
        long from = type.least;
        long to = type.greatest;
        if (!Terms.isInput(proposition.subject())) {
            Predicate<Object> hasResult = proposition.hasResult();
            from = cutAtChange(hasResult, from, 0).orElse(from);
            to = cutAtChange(hasResult, 0, to).map(first -> first - 1).orElse(to);
        }
        for (Operand constant : proposition.others()) {
            deadline.spend(2L * Long.SIZE);
            cutAtChange(proposition.compares(Comparison.GE, constant), from, to);
            cutAtChange(proposition.compares(Comparison.GT, constant), from, to);
        }
    }

    /** Makes each remainder by {@code period} appear in every range of whole numbers that has it, if there is room. */
    boolean cutRemainders(long period, Deadline deadline) {
        if (starts.size() * period > MOST_REMAINDER_CUTS) {
            return false;
        }
        // A remainder takes the sign of the value.
        starts.add(0L);
        for (long start : List.copyOf(starts)) {
            deadline.spend(period);
            for (long step = 1; step <= period && start != Long.MIN_VALUE; step++) {
                starts.add(start > Long.MAX_VALUE - step ? start : start + step);
                starts.add(start < Long.MIN_VALUE + step ? start : start - step);
            }
        }
        return true;
    }

    /** The plainest value of each range, from zero upwards and then downwards. */
    List<Number> samples() {
        List<Number> samples = new ArrayList<>();
        long middle = Objects.requireNonNull(starts.floor(0L));
        starts.tailSet(middle, true).forEach(start -> samples.add(sample(start)));
        starts.headSet(middle, false).descendingSet().forEach(start -> samples.add(sample(start)));
        return samples;
    }

    private Number sample(long start) {
        Long next = starts.higher(start);
        long end = next == null ? type.greatest : next - 1;
        Number nearest = type.value(Math.max(start, Math.min(0, end)));
        if (type != Type.DOUBLE || start == end) {
            return nearest;
        }
        BigDecimal exact = BigDecimal.valueOf(nearest.doubleValue());
        for (int decimals = 0; decimals < MAX_DECIMALS; decimals++) {
            double round = exact.setScale(decimals, RoundingMode.UP).doubleValue();
            if (round >= type.value(start).doubleValue()
                    && round <= type.value(end).doubleValue()) {
                return round;
            }
        }
        return nearest;
    }

    /** Cuts before the first key with another answer than {@code from} has. The answer changes once at most. */
    private Optional<Long> cutAtChange(Predicate<Object> question, long from, long to) {
        boolean first = question.test(type.value(from));
        if (question.test(type.value(to)) == first) {
            return Optional.empty();
        }
        long low = from;
        long high = to;
        while (low + 1 != high) {
            long middle = low + ((high - low) >>> 1);
            if (question.test(type.value(middle)) == first) {
                low = middle;
            } else {
                high = middle;
            }
        }
        starts.add(high);
        return Optional.of(high);
    }
}
