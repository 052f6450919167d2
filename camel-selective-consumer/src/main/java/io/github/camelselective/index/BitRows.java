package io.github.camelselective.index;

import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Rows that are tested together, 64 to a word: each cell knows the rows that it allows, and those are ANDed. */
@SuppressWarnings("ArrayRecordComponent") // The records are private, and never compared.
final class BitRows {
    /** Neighbouring cells that allow the same rows share their words, which start at {@code offsets[cell]}. */
    private record Column(int axis, int[] offsets, long[] words) {}

    private final int[] ids;
    private final long[] everyRow;
    private final Column[] columns;

    /** Takes those of {@code rows} that {@code ids} lists, in ascending order. */
    BitRows(Axes axes, List<Row> rows, int[] ids) {
        this.ids = ids;
        this.everyRow = new long[(ids.length + 63) / 64];
        Map<Integer, Map<Integer, Cells>> byAxis = new TreeMap<>();
        for (int bit = 0; bit < ids.length; bit++) {
            everyRow[bit >>> 6] |= 1L << bit;
            for (Row.Bound bound : rows.get(ids[bit]).bounds()) {
                byAxis.computeIfAbsent(bound.axis(), axis -> new HashMap<>()).put(bit, bound.cells());
            }
        }
        this.columns = byAxis.entrySet().stream()
                .map(each -> column(each.getKey(), axes.get(each.getKey()).size(), each.getValue()))
                .toArray(Column[]::new);
    }

    private Column column(int axis, int size, Map<Integer, Cells> cellsByBit) {
        int width = everyRow.length;
        int[] offsets = new int[size + 1];
        for (Cells cells : cellsByBit.values()) {
            for (int i = 0; i < cells.ranges(); i++) {
                offsets[cells.from(i)] = width;
                offsets[cells.to(i)] = width;
            }
        }
        offsets[0] = 0;
        for (int cell = 1; cell <= size; cell++) {
            offsets[cell] += offsets[cell - 1];
        }
        // Each run first holds the bits that differ from the run before it.
        long[] words = Arrays.copyOf(everyRow, offsets[size] + width);
        cellsByBit.forEach((bit, cells) -> {
            words[bit >>> 6] ^= 1L << bit;
            for (int i = 0; i < cells.ranges(); i++) {
                words[offsets[cells.from(i)] + (bit >>> 6)] ^= 1L << bit;
                words[offsets[cells.to(i)] + (bit >>> 6)] ^= 1L << bit;
            }
        });
        for (int at = width; at < words.length; at++) {
            words[at] ^= words[at - width];
        }
        return new Column(axis, offsets, words);
    }

    /** Adds the rows that hold, in ascending order. */
    void collect(int[] cells, Ints found) {
        long[] allowed = everyRow.clone();
        for (Column column : columns) {
            long[] words = column.words();
            int offset = column.offsets()[cells[column.axis()]];
            for (int word = 0; word < allowed.length; word++) {
                allowed[word] &= words[offset + word];
            }
        }
        for (int word = 0; word < allowed.length; word++) {
            for (long left = allowed[word]; left != 0; left &= left - 1) {
                found.add(ids[64 * word + Long.numberOfTrailingZeros(left)]);
            }
        }
    }
}
