package io.github.camelselective.component;

import io.github.camelselective.analysis.Answer;
import io.github.camelselective.analysis.Coverage;
import io.github.camelselective.rules.RuleSet;
import io.github.camelselective.selector.Selector;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.apache.camel.CamelContext;

/**
 * Assertions for route tests, which pass only when it is proven that a rule set claims every message. They throw
 * {@link AssertionError}, so they suit any test framework.
 *
 * <pre>{@code
 * assertCovered(context, "classpath:rules/regions.yaml");
 * }</pre>
 */
public final class CoverageAssertions {
    private static final Duration BUDGET = Duration.ofMinutes(1);

    private CoverageAssertions() {}

    /** Takes what the option {@code ruleSet} takes: a Camel resource, or {@code #bean}. */
    public static void assertCovered(CamelContext context, String ruleSet) {
        assertCovered(RuleSets.load(context, context.resolvePropertyPlaceholders(ruleSet)));
    }

    public static void assertCovered(RuleSet rules) {
        require(rules, Coverage.gap(rules, BUDGET));
    }

    /** As {@link #assertCovered(CamelContext, String)}, but the messages that this SQL matches may be unclaimed. */
    public static void assertCoveredExcept(CamelContext context, String ruleSet, String sql) {
        assertCoveredExcept(RuleSets.load(context, context.resolvePropertyPlaceholders(ruleSet)), sql);
    }

    /** As {@link #assertCovered(RuleSet)}, but the messages that this SQL matches may be unclaimed. */
    public static void assertCoveredExcept(RuleSet rules, String sql) {
        List<Selector> selectors = new ArrayList<>();
        rules.rules().forEach(rule -> selectors.add(rule.selector()));
        selectors.add(Selector.parse(null, sql, rules.tagHeader(), rules.strictTypes()));
        require(rules, Coverage.gap(selectors, rules.headers(), BUDGET));
    }

    private static void require(RuleSet rules, Answer gap) {
        if (gap instanceof Answer.Found found) {
            throw new AssertionError("No rule of " + rules.source() + " claims this message: " + found.message());
        }
        if (gap instanceof Answer.Open open) {
            throw new AssertionError(
                    "It is not proven that " + rules.source() + " claims every message: " + open.reason() + ".");
        }
    }
}
