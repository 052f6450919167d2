package io.github.camelselective.index;

import io.github.camelselective.selector.eval.Values;
import io.github.camelselective.selector.tree.LikePattern;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/**
 * One way for a selector to be true: all of the bounds and all of the extras hold.
 *
 * @param bounds one for each axis at most
 * @param extras what is checked only for a row whose bounds hold
 * @param exact false when something was left out, so that the row only says that the selector may be true
 */
record Row(List<Bound> bounds, List<Extra> extras, boolean exact) {
    static final Row ALWAYS = new Row(List.of(), List.of(), true);
    static final Row MAYBE = new Row(List.of(), List.of(), false);

    sealed interface Extra {
        boolean holds(int[] placed, Reading reading);
    }

    /** The message lies in one of these cells. */
    record Bound(int axis, Cells cells) implements Extra {
        @Override
        public boolean holds(int[] placed, Reading reading) {
            return cells.contains(placed[axis]);
        }
    }

    /** A {@code LIKE} that no axis decides. A missing value, or one that is not text, does not match the pattern. */
    record Like(int slot, LikePattern pattern, boolean wanted) implements Extra {
        @Override
        public boolean holds(int[] placed, Reading reading) {
            String text = Values.text(reading.value(slot));
            return (text != null && pattern.matches(text)) == wanted;
        }
    }

    /** Alternatives that were not multiplied out. The plain ranges lie side by side: axis, first cell, end. */
    static final class Choice implements Extra {
        private final int[] ranges;
        private final Extra[][] others;

        Choice(List<Row> alternatives) {
            Ints plain = new Ints(3 * alternatives.size());
            List<Extra[]> rest = new ArrayList<>();
            for (Row row : alternatives) {
                if (row.isOneBound() && row.bounds().get(0).cells().ranges() == 1) {
                    Bound bound = row.bounds().get(0);
                    plain.add(bound.axis());
                    plain.add(bound.cells().from(0));
                    plain.add(bound.cells().to(0));
                } else {
                    rest.add(Stream.concat(row.bounds().stream(), row.extras().stream())
                            .toArray(Extra[]::new));
                }
            }
            this.ranges = plain.toArray();
            this.others = rest.toArray(Extra[][]::new);
        }

        @Override
        public boolean holds(int[] placed, Reading reading) {
            for (int at = 0; at < ranges.length; at += 3) {
                int cell = placed[ranges[at]];
                // One branch that is rarely taken, where two comparisons would each be a guess.
                if (((cell - ranges[at + 1]) | (ranges[at + 2] - 1 - cell)) >= 0) {
                    return true;
                }
            }
            for (Extra[] other : others) {
                if (allHold(other, placed, reading)) {
                    return true;
                }
            }
            return false;
        }
    }

    static Row of(int axis, Cells cells, boolean exact) {
        return new Row(List.of(new Bound(axis, cells)), List.of(), exact);
    }

    /** One row that holds when any of these does, and that no axis helps to find. */
    static Row anyOf(List<Row> alternatives) {
        List<Row> flat = alternatives.stream().map(Row::withoutChoices).toList();
        return new Row(List.of(), List.of(new Choice(flat)), flat.stream().allMatch(Row::exact));
    }

    /** Rows share their choices, so choices within choices could take exponential time to check. */
    private Row withoutChoices() {
        List<Extra> plain =
                extras.stream().filter(extra -> !(extra instanceof Choice)).toList();
        return plain.size() == extras.size() ? this : new Row(bounds, plain, false);
    }

    static boolean allHold(Extra[] extras, int[] placed, Reading reading) {
        for (Extra extra : extras) {
            if (!extra.holds(placed, reading)) {
                return false;
            }
        }
        return true;
    }

    /** Whether its bounds hold for any value that no selector names. */
    boolean isBroad() {
        return bounds.stream().allMatch(bound -> bound.cells().contains(Axis.STRAY));
    }

    boolean isOneBound() {
        return exact && bounds.size() == 1 && extras.isEmpty();
    }
}
