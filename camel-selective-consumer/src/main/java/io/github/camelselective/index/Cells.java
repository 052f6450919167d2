package io.github.camelselective.index;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** A set of an axis's cells, as sorted ranges that neither touch nor overlap. */
final class Cells {
    static final Cells NONE = new Cells(new int[0]);

    /** Each range's first cell, then the one after its last. */
    private final int[] bounds;

    private Cells(int[] bounds) {
        this.bounds = bounds;
    }

    static Cells of(int cell) {
        return range(cell, cell + 1);
    }

    static Cells range(int from, int to) {
        return from < to ? new Cells(new int[] {from, to}) : NONE;
    }

    static Cells union(List<Cells> sets) {
        int count = 0;
        for (Cells set : sets) {
            count += set.ranges();
        }
        long[] ranges = new long[count];
        for (Cells set : sets) {
            for (int i = 0; i < set.ranges(); i++) {
                ranges[--count] = (long) set.from(i) << 32 | set.to(i);
            }
        }
        Arrays.sort(ranges);
        int[] bounds = new int[2 * ranges.length];
        int size = 0;
        for (long range : ranges) {
            int from = (int) (range >>> 32);
            if (size > 0 && from <= bounds[size - 1]) {
                bounds[size - 1] = Math.max(bounds[size - 1], (int) range);
            } else {
                bounds[size++] = from;
                bounds[size++] = (int) range;
            }
        }
        return new Cells(Arrays.copyOf(bounds, size));
    }

    static Cells intersection(List<Cells> sets) {
        List<Cells> outside = new ArrayList<>(sets.size());
        for (Cells set : sets) {
            outside.add(set.complement(0, Integer.MAX_VALUE));
        }
        return union(outside).complement(0, Integer.MAX_VALUE);
    }

    /** The other cells from {@code from} up to {@code to}, between which all of these must lie. */
    Cells complement(int from, int to) {
        int[] flipped = new int[bounds.length + 2];
        flipped[0] = from;
        System.arraycopy(bounds, 0, flipped, 1, bounds.length);
        flipped[flipped.length - 1] = to;
        int start = flipped[1] == from ? 2 : 0;
        int end = flipped[flipped.length - 2] == to ? flipped.length - 2 : flipped.length;
        return start < end ? new Cells(Arrays.copyOfRange(flipped, start, end)) : NONE;
    }

    boolean contains(int cell) {
        int found = Arrays.binarySearch(bounds, cell);
        return ((found < 0 ? ~found - 1 : found) & 1) == 0;
    }

    int ranges() {
        return bounds.length / 2;
    }

    int from(int range) {
        return bounds[2 * range];
    }

    int to(int range) {
        return bounds[2 * range + 1];
    }
}
