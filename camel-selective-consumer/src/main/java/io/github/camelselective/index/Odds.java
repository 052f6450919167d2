package io.github.camelselective.index;

import java.util.Arrays;
import java.util.List;

/**
 * Guesses how often a bound holds, with no messages to go by. It takes them to lie where the selectors look: a value
 * that most selectors name is a poor one to file them under.
 */
final class Odds {
    /** For each axis and cell, the weight of all the cells before it. */
    private final long[][] before;

    Odds(Axes axes, List<Row> rows) {
        before = new long[axes.count()][];
        Arrays.setAll(before, axis -> new long[axes.get(axis).size() + 1]);
        for (Row row : rows) {
            for (Row.Bound bound : row.bounds()) {
                for (int i = 0; i < bound.cells().ranges(); i++) {
                    before[bound.axis()][bound.cells().from(i) + 1]++;
                    before[bound.axis()][bound.cells().to(i)]++;
                }
            }
        }
        for (long[] weights : before) {
            for (int cell = 1; cell < weights.length; cell++) {
                weights[cell] += weights[cell - 1] + 1;
            }
        }
    }

    double of(Row.Bound bound) {
        long[] weights = before[bound.axis()];
        Cells cells = bound.cells();
        long weight = 0;
        for (int i = 0; i < cells.ranges(); i++) {
            weight += weights[cells.to(i)] - weights[cells.from(i)];
        }
        double share = (double) weight / weights[weights.length - 1];
        // No selector names the missing and the unlisted values, however common they are.
        return cells.ranges() > 0 && cells.from(0) < Axis.FIRST ? (1 + share) / 2 : share;
    }
}
