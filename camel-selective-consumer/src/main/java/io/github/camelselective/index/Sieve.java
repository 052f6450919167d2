package io.github.camelselective.index;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The rows of a list of selectors, numbered in the selectors' order, and the quickest way to those that hold. */
final class Sieve {
    /** The bits take memory that is quadratic in their number. */
    private static final int MAX_BIT_ROWS = 2048;

    private static final int MAX_RANGES_AS_BITS = 64;
    /** Checking one filed row takes about as long as ANDing this many bits. */
    private static final int BITS_PER_CHECK = 1000;
    /** Up to this many bits for a message, filing saves less than sorting its finds costs. */
    private static final int FEW_BITS = 8192;

    private static final int HAS_PATTERNS = 1;
    private static final int INEXACT = 2;

    private final Axes axes;
    private final BitRows broad;
    private final FiledRows narrow;
    /** For each row, its selector's position above the two flags. */
    private final int[] owners;

    private final Row.Like[][] patterns;

    /** The selectors at the positions in {@code leftOut} get no rows. */
    Sieve(List<Tree> trees, Inputs inputs, boolean withBody, BitSet leftOut) {
        this.axes = new Axes(trees, inputs, withBody);
        List<Row> rows = new ArrayList<>(trees.size());
        Ints positions = new Ints(trees.size());
        for (int at = leftOut.nextClearBit(0); at < trees.size(); at = leftOut.nextClearBit(at + 1)) {
            for (Row row : Expansion.of(trees.get(at), axes)) {
                rows.add(row);
                positions.add(
                        at << 2 | (row.exact() ? 0 : INEXACT) | (row.patterns().isEmpty() ? 0 : HAS_PATTERNS));
            }
        }
        this.owners = positions.toArray();
        Row.Like[] none = {};
        this.patterns = rows.stream().map(row -> row.patterns().toArray(none)).toArray(Row.Like[][]::new);
        Odds odds = new Odds(axes, rows);
        BitSet asBits = broadest(rows, odds);
        this.broad = new BitRows(axes, rows, asBits.stream().toArray());
        asBits.flip(0, rows.size());
        this.narrow = new FiledRows(axes, rows, asBits.stream().toArray(), odds);
    }

    private BitSet broadest(List<Row> rows, Odds odds) {
        double[] chances = new double[rows.size()];
        for (int id = 0; id < chances.length; id++) {
            chances[id] = 1;
            for (Row.Atom atom : rows.get(id).atoms()) {
                chances[id] = Math.min(chances[id], atom.cells().ranges() > MAX_RANGES_AS_BITS ? -1 : odds.of(atom));
            }
        }
        double least = (long) rows.size() * axes.count() <= FEW_BITS ? 0 : (double) axes.count() / BITS_PER_CHECK;
        BitSet chosen = new BitSet();
        IntStream.range(0, chances.length)
                .filter(id -> chances[id] >= least)
                .boxed()
                .sorted(Comparator.comparingDouble(id -> -chances[id]))
                .limit(MAX_BIT_ROWS)
                .forEach(chosen::set);
        return chosen;
    }

    /** The rows whose atoms hold, in ascending order, or null when the message must go to every selector. */
    @Nullable
    Ints rowsFor(Reading reading) {
        int[] cells = axes.place(reading);
        if (cells == null) {
            return null;
        }
        Ints found = new Ints(32);
        broad.collect(cells, found);
        int sorted = found.size();
        narrow.collect(cells, found);
        found.sort(sorted, owners.length);
        return found;
    }

    int ownerOf(int row) {
        return owners[row] >>> 2;
    }

    boolean isExact(int row) {
        return (owners[row] & INEXACT) == 0;
    }

    boolean patternsHold(int row, Reading reading) {
        if ((owners[row] & HAS_PATTERNS) != 0) {
            for (Row.Like pattern : patterns[row]) {
                if (!pattern.holds(reading)) {
                    return false;
                }
            }
        }
        return true;
    }
}
