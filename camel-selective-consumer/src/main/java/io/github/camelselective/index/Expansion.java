package io.github.camelselective.index;

import io.github.camelselective.index.Row.Bound;
import io.github.camelselective.selector.tree.Condition;
import io.github.camelselective.selector.tree.Demand;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Turns a selector into rows, of which one holds whenever the selector is true or cannot be read.
 *
 * <p>{@code NOT} is pushed into the cells. {@code AND} is multiplied out only while that stays small: of
 * {@code (a OR b OR ...) AND (c OR d OR ...)} the second bracket may become an extra of each row. So
 * the number of rows is linear in the selector's size.
 */
final class Expansion {
    private static final int MAX_PRODUCT = 32;
    private static final int MAX_TESTS = 16;

    private final Axes axes;
    private final boolean strict;

    private Expansion(Axes axes, boolean strict) {
        this.axes = axes;
        this.strict = strict;
    }

    static List<Row> of(Tree tree, Axes axes) {
        return new Expansion(axes, tree.strict()).rows(Demand.of(tree.condition()));
    }

    private List<Row> rows(Demand demand) {
        if (demand instanceof Demand.Leaf leaf) {
            return leaf(leaf.test(), leaf.wanted().takesTrue(), leaf.wanted().takesUnknown());
        }
        Demand.Group group = (Demand.Group) demand;
        if (group.terms().isEmpty()) {
            return group.all() ? List.of(Row.ALWAYS) : List.of();
        }
        List<List<Row>> parts = new ArrayList<>(group.terms().size());
        for (Demand term : group.terms()) {
            parts.add(rows(term));
        }
        return group.all() ? product(parts) : sum(parts);
    }

    /** The rows for "the leaf is {@code wanted}", or for "it is that or unknown". */
    private List<Row> leaf(Condition leaf, boolean wanted, boolean orUnknown) {
        int number = axes.numberOf(leaf, strict);
        if (number < 0) {
            return List.of(Row.MAYBE);
        }
        Axis axis = axes.get(number);
        Cells cells = axis.whereTrue(leaf);
        List<Row.Extra> extras = List.of();
        if (leaf instanceof Condition.Like like
                && !like.pattern().isExact()
                && !like.pattern().isPrefix()) {
            extras = List.of(new Row.Like(axes.slotOf(number), like.pattern(), wanted));
            cells = wanted ? cells : Cells.NONE;
        }
        boolean neverUnknown = leaf instanceof Condition.IsNull;
        if (!wanted) {
            cells = cells.complement(neverUnknown || orUnknown ? Axis.MISSING : Axis.UNLIKE, axis.size());
        } else if (orUnknown && !neverUnknown) {
            if (!extras.isEmpty()) {
                Row matching = new Row(List.of(new Bound(number, cells)), extras, true);
                return List.of(matching, Row.of(number, Cells.of(Axis.MISSING), true));
            }
            cells = Cells.union(List.of(cells, Cells.of(Axis.MISSING)));
        }
        Cells unsure = axis.whereUnsure(leaf);
        boolean exact = unsure.ranges() == 0;
        cells = exact ? cells : Cells.union(List.of(cells, unsure));
        return List.of(new Row(List.of(new Bound(number, cells)), extras, exact));
    }

    /** Alternatives on one axis become one row, as if they had been written with {@code IN}. */
    private static List<Row> sum(List<List<Row>> parts) {
        Map<Integer, List<Cells>> byAxis = new LinkedHashMap<>();
        List<Row> others = new ArrayList<>();
        boolean maybe = false;
        for (List<Row> part : parts) {
            for (Row row : part) {
                if (row.isOneBound()) {
                    gather(row.bounds().get(0), byAxis);
                } else if (row.equals(Row.MAYBE)) {
                    maybe = true;
                } else {
                    others.add(row);
                }
            }
        }
        // The cheap rows go first, as one that holds spares the others their checks.
        List<Row> rows = new ArrayList<>();
        byAxis.forEach((axis, sets) -> rows.add(Row.of(axis, Cells.union(sets), true)));
        rows.addAll(others);
        if (maybe) {
            rows.add(Row.MAYBE);
        }
        return rows;
    }

    private static List<Row> product(List<List<Row>> parts) {
        List<Row> common = new ArrayList<>();
        List<List<Row>> choices = new ArrayList<>();
        for (List<Row> part : parts) {
            if (part.size() == 1) {
                common.add(part.get(0));
            } else if (part.stream().anyMatch(Row::isBroad)) {
                // Multiplied out, it would give a row that is found as often as the one without it.
                common.add(Row.anyOf(part));
            } else {
                choices.add(part);
            }
        }
        choices.sort(Comparator.comparingInt(List::size));
        long count = 1;
        int kept = 0;
        while (kept < choices.size() && (kept == 0 || count * choices.get(kept).size() <= MAX_PRODUCT)) {
            count *= choices.get(kept++).size();
        }
        choices.subList(kept, choices.size()).forEach(choice -> common.add(Row.anyOf(choice)));
        List<Row> rows = new ArrayList<>();
        addConjunction(common, rows);
        for (List<Row> choice : choices.subList(0, kept)) {
            List<Row> longer = new ArrayList<>();
            for (Row row : rows) {
                choice.forEach(alternative -> addConjunction(List.of(row, alternative), longer));
            }
            rows = longer;
        }
        return rows;
    }

    /** Adds the row that holds when all of {@code parts} do, unless they contradict each other. */
    private static void addConjunction(List<Row> parts, List<Row> rows) {
        List<Bound> given = new ArrayList<>();
        List<Row.Extra> extras = new ArrayList<>(0);
        boolean exact = true;
        for (Row part : parts) {
            given.addAll(part.bounds());
            extras.addAll(part.extras());
            exact &= part.exact();
        }
        given.sort(Comparator.comparingInt(Bound::axis));
        List<Bound> bounds = new ArrayList<>(given.size());
        int end = 0;
        while (end < given.size()) {
            int start = end;
            while (end < given.size()
                    && given.get(end).axis() == given.get(start).axis()) {
                end++;
            }
            Bound bound = end - start == 1 ? given.get(start) : intersection(given.subList(start, end));
            if (bound.cells().ranges() == 0) {
                return;
            }
            bounds.add(bound);
        }
        exact &= bounds.size() <= MAX_TESTS && extras.size() <= MAX_TESTS;
        rows.add(new Row(capped(bounds), capped(extras), exact));
    }

    private static Bound intersection(List<Bound> onOneAxis) {
        return new Bound(
                onOneAxis.get(0).axis(),
                Cells.intersection(onOneAxis.stream().map(Bound::cells).toList()));
    }

    private static <T> List<T> capped(List<T> tests) {
        return List.copyOf(tests.size() > MAX_TESTS ? tests.subList(0, MAX_TESTS) : tests);
    }

    private static void gather(Bound bound, Map<Integer, List<Cells>> byAxis) {
        byAxis.computeIfAbsent(bound.axis(), axis -> new ArrayList<>(2)).add(bound.cells());
    }
}
