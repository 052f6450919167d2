package io.github.camelselective.transport.jms;

import io.github.camelselective.guard.ParkReason;
import io.github.camelselective.plan.Budget;
import io.github.camelselective.plan.Filter;
import io.github.camelselective.plan.Plan;
import io.github.camelselective.plan.Planner;
import io.github.camelselective.plan.Pushdown;
import io.github.camelselective.rules.Rule;
import io.github.camelselective.rules.RuleSet;
import io.github.camelselective.selector.Selector;
import io.github.camelselective.selector.text.Printable;
import io.github.camelselective.transport.PushdownMode;
import io.github.camelselective.transport.Selection;
import io.github.camelselective.transport.SetupException;
import io.github.camelselective.transport.Source;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import org.apache.camel.component.jms.ConsumerType;
import org.jspecify.annotations.Nullable;

/** The selectors that a JMS consumer and its sweeper give the broker, and the plan that describes them. */
final class JmsPlanner {
    /** Classic's wire format fails on a selector somewhere above 24,900 bytes. */
    private static final int MOST_BYTES = 24_000;

    private static final int MOST_DEPTH = 12;

    /** The brokers evaluate a chain of clauses by recursion, so each clause also pays for its stack frames. */
    private static final int CLAUSE_OVERHEAD = 24;

    private static final Budget<Clause> FOR_CONSUMER = new Budget<>(JmsPlanner::cost);
    private static final Budget<Clause> FOR_SWEEPER =
            new Budget<>(clause -> (int) FOR_CONSUMER.cost(clause.complement()));

    /** What does not survive in {@code selector=RAW(...)}, where the user will paste a subscription's selector. */
    private static final Pattern CHANGED_IN_A_URI = Pattern.compile("%\\p{XDigit}{2}|\\)\\s*&|\\{\\{|\\$simple\\{");

    private final JmsSetup setup;
    private final Source source;
    private final Selection selection;
    private final JmsDialect dialect;
    private final List<String> warnings = new ArrayList<>();
    private final Pushdown<Clause> pushdown;

    JmsPlanner(JmsSetup setup) {
        this.setup = setup;
        this.source = setup.source();
        this.selection = source.selection();
        this.dialect = new JmsDialect(setup.keyFormat()::encodeKey);
        String whyNot = source.whyNoPushdown();
        if (whyNot == null && setup.kind() == JmsSetup.Kind.QUEUE && !setup.isShared()) {
            whyNot = "channelMode=own on a queue needs every message";
        }
        Pushdown<Clause> planned =
                whyNot == null ? push(selection.selector()) : Pushdown.nothing(selection.selector(), whyNot);
        this.pushdown = setup.kind() == JmsSetup.Kind.SUBSCRIPTION ? forSubscription(planned) : planned;
        if (setup.isShared()
                && selection.rules() == null
                && !(selection.selector().matchesEverything() && setup.ownSelector() == null)) {
            warnings.add(
                    "Without a ruleSet, messages that no consumer of " + setup.destination()
                            + " selects stay on it, and enough of them starve every consumer. Set ruleSet and rule to park them.");
        }
        if (setup.redelivers() && setup.endpoint().getConfiguration().getConsumerType() != ConsumerType.Default) {
            warnings.add("With this consumerType, each crash counts against the messages that only wait in the"
                    + " consumer's buffer, and the broker gives them up at its delivery limit.");
        }
    }

    /** The consumer's selector at the broker, or null for none. */
    @Nullable
    String consumerSelector() {
        String own = setup.ownSelector();
        Filter<Clause> filter = pushdown.filter();
        if (setup.isShared() && !selection.selector().matchesEverything()) {
            filter = filter.and(Clause.isNull(setup.mark(selection.selector()), true));
        }
        if (filter.isAll() || setup.kind() == JmsSetup.Kind.SUBSCRIPTION) {
            return own;
        }
        return own == null ? Clause.print(filter) : "(" + own + ") AND (" + Clause.print(filter) + ")";
    }

    /** Takes what no rule's consumer will be given. Null when there is no such message, or no rule set. */
    @Nullable
    String sweeperSelector() {
        RuleSet rules = selection.rules();
        if (rules == null || !setup.isShared()) {
            return null;
        }
        List<Filter<Clause>> given = new ArrayList<>();
        for (Rule rule : rules.rules()) {
            Filter<Clause> pushed = push(rule.selector()).filter();
            given.add(
                    rule.selector().matchesEverything()
                            ? pushed
                            : pushed.and(Clause.isNull(setup.mark(rule.selector()), true)));
        }
        Filter<Clause> rest = Filter.anyOf(given).complement(Clause::complement);
        return rest.isNone() ? null : Clause.print(rest);
    }

    Plan plan() {
        String pushed = pushdown.filter().isAll() ? null : Clause.print(pushdown.filter());
        if (setup.kind() == JmsSetup.Kind.SUBSCRIPTION) {
            pushed = setup.ownSelector();
        } else if (pushed != null && setup.ownSelector() != null) {
            pushed = "(" + setup.ownSelector() + ") AND (" + pushed + ")";
        } else if (pushed == null && source.options().getPushdown() != PushdownMode.REQUIRED) {
            // The user's own selector filters too, but is not what pushdown=required asks for.
            pushed = setup.ownSelector();
        }
        String unwanted = source.skipping();
        List<String> uses = new ArrayList<>();
        if (setup.isShared()) {
            String unclaimed = setup.parkingQueue(ParkReason.UNCLAIMED);
            uses.add("queue " + unclaimed);
            unwanted = selection.rules() == null
                    ? "left on the queue for other consumers"
                    : "left for their rule's consumer, or parked in " + unclaimed;
        }
        if (setup.recovers()) {
            uses.add("queue " + setup.parkingQueue(ParkReason.FAILED));
            uses.add("queue " + JmsJournal.queueName(setup));
        }
        List<String> atTheBroker = new ArrayList<>();
        if (setup.ownSelector() != null) {
            atTheBroker.add(setup.ownSelector());
        }
        if (setup.kind() != JmsSetup.Kind.SUBSCRIPTION) {
            atTheBroker.add(Clause.print(pushdown.filter()));
        }
        return new Plan(
                pushed,
                new BrokerModel(atTheBroker, setup.keyFormat()::decodeKey),
                pushdown.keptLocal(),
                setup.isShared(),
                unwanted,
                uses,
                !setup.isShared() || pushdown.exact(),
                warnings);
    }

    /** Changing a stored selector deletes the backlog, so the text has to come from the user. */
    private Pushdown<Clause> forSubscription(Pushdown<Clause> whole) {
        if (source.options().getPushdown() == PushdownMode.REQUIRED && source.whyNoPushdown() != null) {
            throw new SetupException(
                    "pushdown=required, but " + source.whyNoPushdown() + ".", "Leave one of the two out.");
        }
        Pushdown<Clause> planned = whole.widenedTo(
                whole.filter()
                        .map(clause ->
                                CHANGED_IN_A_URI.matcher(clause.test()).find() ? Filter.all() : Filter.of(clause)),
                "Camel would change that text in the selector option");
        String fresh = planned.filter().isAll() ? null : Clause.print(planned.filter());
        String own = setup.ownSelector();
        boolean off = source.options().getPushdown() == PushdownMode.OFF
                && source.written().contains("pushdown");
        if (own == null && !off) {
            throw new SetupException(
                    "The broker deletes the backlog of subscription '" + setup.subscription()
                            + "' when its selector changes, so the component never sets one.",
                    "For an existing subscription, give the text that it stores as selector=RAW(...). Use pushdown=off"
                            + " only if it stores none: otherwise that deletes the backlog too. For a new one, add: "
                            + (fresh == null ? "pushdown=off" : "selector=RAW(" + fresh + ")"));
        }
        if (own == null || own.equals(fresh)) {
            return planned;
        }
        warnings.add("Subscription '" + setup.subscription() + "' keeps its selector, which differs from the plan ("
                + (fresh == null ? "none" : Printable.line(fresh, 500))
                + "). Messages that it stops never arrive, whatever tags and sql select. Do not change selector to"
                + " match: that deletes the backlog.");
        return Pushdown.nothing(selection.selector(), "the subscription's stored selector is left as it is");
    }

    /** With a rule set, each rule gets an equal share of the sweeper's selector, which holds them all. */
    private Pushdown<Clause> push(Selector selector) {
        Pushdown<Clause> whole = Planner.plan(selector, dialect);
        RuleSet rules = setup.isShared() ? selection.rules() : null;
        long markCost = cost(new Clause(setup.mark(selector), "IS NULL", true));
        String own = setup.kind() == JmsSetup.Kind.SUBSCRIPTION ? null : setup.ownSelector();
        long limit = rules == null
                ? MOST_BYTES - (own == null ? 0 : bytes(own))
                : MOST_BYTES / rules.rules().size();
        if (rules != null && limit < markCost) {
            throw new SetupException(
                    "The brokers' limit on a selector's length lets at most " + MOST_BYTES / markCost
                            + " rules share a JMS queue, and " + rules.source() + " has "
                            + rules.rules().size() + ".",
                    "Split the queue, or consume it once and use selective:router.");
        }
        Filter<Clause> fitted =
                (rules == null ? FOR_CONSUMER : FOR_SWEEPER).fit(whole.filter(), limit - markCost, MOST_DEPTH);
        return whole.widenedTo(fitted, "it is too long or too deep for the broker");
    }

    private static int cost(Clause clause) {
        return bytes(clause.toString()) + CLAUSE_OVERHEAD;
    }

    /** An upper bound for the modified UTF-8 that Classic writes. */
    private static int bytes(String text) {
        return text.chars().map(c -> c < 0x80 ? 1 : 3).sum();
    }
}
