package io.github.camelselective.component.router;

import io.github.camelselective.guard.Ending;
import io.github.camelselective.guard.Tally;
import java.util.Comparator;
import org.apache.camel.Exchange;

/**
 * A rule in force.
 *
 * @param position its place in the rule set, if it comes from one
 */
record ActiveRule(String name, Origin origin, int order, int position, Destination destination, Tally tally) {
    static final Comparator<ActiveRule> ORDER = Comparator.comparingInt(ActiveRule::order)
            .thenComparingInt(rule -> rule.origin() == Origin.RULE_SET ? rule.position() : Integer.MAX_VALUE)
            .thenComparing(ActiveRule::name);

    enum Origin {
        RULE_SET("the rule set"),
        ROUTE("a subscribing route"),
        JAVA("a call of subscribe");

        final String description;

        Origin(String description) {
            this.description = description;
        }
    }

    ActiveRule countingInto(Tally earlier) {
        return new ActiveRule(name, origin, order, position, destination, earlier);
    }

    /** Counts a delivery that {@link RuleTable#hold} began. */
    void finish(Exchange exchange) {
        tally.count(endingOf(exchange, Ending.SELECTED));
        destination.release();
    }

    static Ending endingOf(Exchange exchange, Ending unlessFailed) {
        return exchange.isFailed() || exchange.isRollbackOnly() || exchange.isRollbackOnlyLast()
                ? Ending.FAILED
                : unlessFailed;
    }
}
