package io.github.camelselective.index;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * Rows that are filed under their least likely bound, so that a message meets only those for which it holds.
 *
 * <p>Each axis has a segment tree: a range of cells is filed in a few nodes, and a cell finds it on the way to the
 * root. A node's rows lie side by side in one array, each as its id, its length and three ints for every other bound.
 */
@SuppressWarnings("ArrayRecordComponent") // The records are private, and never compared.
final class FiledRows {
    private static final int HEAD = 2;
    private static final int TEST = 3;

    private static final int MASK = 0;
    private static final int RANGE = 1;
    private static final int SET = 2;

    /** Node {@code n} holds the entries from {@code starts[n]} to {@code starts[n + 1]}. Cells are the last nodes. */
    private record Shelf(int axis, int leaves, int levels, int[] starts, int[] entries) {}

    private record Filing(Cells key, int[] entry) {}

    private final Shelf[] shelves;
    private final Cells[] sets;
    private final int[] unconditional;

    /** Takes those of {@code rows} that {@code ids} lists. */
    FiledRows(Axes axes, List<Row> rows, int[] ids, Odds odds) {
        Map<Integer, List<Filing>> byAxis = new TreeMap<>();
        List<Cells> largeSets = new ArrayList<>();
        Ints bare = new Ints(0);
        for (int id : ids) {
            List<Row.Bound> bounds = new ArrayList<>(rows.get(id).bounds());
            if (bounds.isEmpty()) {
                bare.add(id);
                continue;
            }
            bounds.sort(Comparator.comparingDouble(odds::of));
            int[] entry = new int[HEAD + TEST * (bounds.size() - 1)];
            entry[0] = id;
            entry[1] = entry.length;
            for (int i = 1; i < bounds.size(); i++) {
                encode(bounds.get(i), axes, largeSets, entry, HEAD + TEST * (i - 1));
            }
            byAxis.computeIfAbsent(bounds.get(0).axis(), axis -> new ArrayList<>())
                    .add(new Filing(bounds.get(0).cells(), entry));
        }
        this.shelves = byAxis.entrySet().stream()
                .map(each -> shelf(each.getKey(), axes.get(each.getKey()).size(), each.getValue()))
                .toArray(Shelf[]::new);
        this.sets = largeSets.toArray(Cells[]::new);
        this.unconditional = bare.toArray();
    }

    private static void encode(Row.Bound bound, Axes axes, List<Cells> largeSets, int[] entry, int at) {
        Cells cells = bound.cells();
        if (axes.get(bound.axis()).size() <= Long.SIZE) {
            long mask = 0;
            for (int i = 0; i < cells.ranges(); i++) {
                mask |= -1L >>> (Long.SIZE - cells.to(i) + cells.from(i)) << cells.from(i);
            }
            entry[at] = bound.axis() << 2 | MASK;
            entry[at + 1] = (int) mask;
            entry[at + 2] = (int) (mask >>> 32);
        } else if (cells.ranges() == 1) {
            entry[at] = bound.axis() << 2 | RANGE;
            entry[at + 1] = cells.from(0);
            entry[at + 2] = cells.to(0);
        } else {
            entry[at] = bound.axis() << 2 | SET;
            entry[at + 1] = largeSets.size();
            largeSets.add(cells);
        }
    }

    private static Shelf shelf(int axis, int size, List<Filing> filings) {
        int leaves = Integer.highestOneBit(size) << 1;
        int[] starts = new int[2 * leaves + 1];
        Ints nodes = new Ints(filings.size());
        Ints owners = new Ints(filings.size());
        for (int owner = 0; owner < filings.size(); owner++) {
            addNodes(filings.get(owner).key(), leaves, nodes);
            while (owners.size() < nodes.size()) {
                starts[nodes.get(owners.size())] += filings.get(owner).entry().length;
                owners.add(owner);
            }
        }
        for (int node = 1; node < starts.length; node++) {
            starts[node] += starts[node - 1];
        }
        int[] entries = new int[starts[starts.length - 1]];
        int highest = leaves;
        for (int i = nodes.size() - 1; i >= 0; i--) {
            int[] entry = filings.get(owners.get(i)).entry();
            starts[nodes.get(i)] -= entry.length;
            System.arraycopy(entry, 0, entries, starts[nodes.get(i)], entry.length);
            highest = Math.min(highest, nodes.get(i));
        }
        int levels = Integer.numberOfLeadingZeros(highest) - Integer.numberOfLeadingZeros(leaves) + 1;
        return new Shelf(axis, leaves, levels, starts, entries);
    }

    private static void addNodes(Cells cells, int leaves, Ints nodes) {
        for (int i = 0; i < cells.ranges(); i++) {
            for (int low = leaves + cells.from(i), high = leaves + cells.to(i); low < high; low >>= 1, high >>= 1) {
                if ((low & 1) == 1) {
                    nodes.add(low++);
                }
                if ((high & 1) == 1) {
                    nodes.add(--high);
                }
            }
        }
    }

    /** Adds the rows that hold, each once, in no order. */
    void collect(int[] cells, Ints found) {
        for (int id : unconditional) {
            found.add(id);
        }
        for (Shelf shelf : shelves) {
            int[] starts = shelf.starts();
            int[] entries = shelf.entries();
            int node = shelf.leaves() + cells[shelf.axis()];
            for (int level = shelf.levels(); level > 0; level--, node >>= 1) {
                for (int at = starts[node], end = starts[node + 1]; at < end; at += entries[at + 1]) {
                    if (holds(entries, at, cells)) {
                        found.add(entries[at]);
                    }
                }
            }
        }
    }

    private boolean holds(int[] entries, int start, int[] cells) {
        for (int at = start + HEAD, end = start + entries[start + 1]; at < end; at += TEST) {
            int cell = cells[entries[at] >>> 2];
            int kind = entries[at] & 3;
            boolean holds;
            if (kind == MASK) {
                holds = (entries[at + 1 + (cell >>> 5)] >>> cell & 1) != 0;
            } else if (kind == RANGE) {
                holds = cell >= entries[at + 1] && cell < entries[at + 2];
            } else {
                holds = sets[entries[at + 1]].contains(cell);
            }
            if (!holds) {
                return false;
            }
        }
        return true;
    }
}
