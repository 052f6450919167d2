package io.github.camelselective.analysis;

import io.github.camelselective.rules.RuleSet;
import java.io.StringReader;
import java.time.Duration;
import java.util.List;

/** Rule sets for tests, with rules named r1, r2 and so on. */
final class Rules {
    static final Duration AMPLE = Duration.ofMinutes(2);

    private Rules() {}

    /** The preamble is YAML, such as {@code headers: {amount: number}}. */
    static RuleSet of(String preamble, List<String> sqls) {
        StringBuilder yaml = new StringBuilder(preamble).append("\nrules:\n");
        for (int i = 0; i < sqls.size(); i++) {
            yaml.append("  - name: r%d\n    sql: >-\n      %s\n".formatted(i + 1, sqls.get(i)));
        }
        return RuleSet.read(new StringReader(yaml.toString()), "rules.yaml");
    }

    /** Takes the inside of {@code headers: {...}}, and selectors with semicolons between them. */
    static RuleSet of(String promises, String sqls) {
        return of(promises == null ? "" : "headers: {" + promises + "}", List.of(sqls.split(" *; *", -1)));
    }
}
