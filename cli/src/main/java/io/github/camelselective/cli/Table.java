package io.github.camelselective.cli;

import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;

/** Rows in aligned columns, with numbers to the right. */
final class Table {
    private final List<List<Object>> rows = new ArrayList<>();

    Table(String... headings) {
        rows.add(List.of((Object[]) headings));
    }

    void add(Object... cells) {
        rows.add(List.of(cells));
    }

    /** Prints a blank line and the table, or nothing when it has only headings. */
    void print(PrintWriter out) {
        if (rows.size() == 1) {
            return;
        }
        StringJoiner format = new StringJoiner("  ");
        for (int column = 0; column < rows.get(0).size(); column++) {
            format.add((rows.get(1).get(column) instanceof Number ? "%" : "%-") + width(column) + "s");
        }
        out.println();
        rows.forEach(
                row -> out.println(format.toString().formatted(row.toArray()).stripTrailing()));
    }

    private int width(int column) {
        return rows.stream()
                .mapToInt(row -> row.get(column).toString().length())
                .max()
                .orElseThrow();
    }
}
