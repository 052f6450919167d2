package io.github.camelselective.benchmarks.router;

import java.util.Locale;

/** One line of the report. */
record Figure(String measure, int rules, String contender, double value, String unit) {
    static final String CSV_HEADER = "measure,rules,contender,value,unit";

    String csv() {
        return String.format(Locale.ROOT, "%s,%d,%s,%.3f,%s", measure, rules, contender, value, unit);
    }
}
