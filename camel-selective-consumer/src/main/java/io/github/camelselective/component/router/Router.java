package io.github.camelselective.component.router;

import static java.util.Objects.requireNonNull;

import io.github.camelselective.component.router.ActiveRule.Origin;
import io.github.camelselective.guard.Tally;
import io.github.camelselective.rules.Rule;
import io.github.camelselective.selector.Internal;
import io.github.camelselective.selector.Selector;
import io.github.camelselective.transport.SetupException;
import java.util.concurrent.atomic.LongAdder;
import org.apache.camel.Processor;

/**
 * The rules behind {@code selective:router:<name>}. Every method is safe to call under traffic: a message meets the
 * rules as they were before a change or after it.
 *
 * <pre>{@code
 * Router orders = context.getComponent("selective", SelectiveComponent.class).router("orders");
 * orders.subscribe("big", 1, Selector.parse("total > 100"), "direct:big");
 * }</pre>
 */
public final class Router {
    /** The exchange property that holds the name of the rule for which the message was sent. */
    public static final String RULE_PROPERTY = "CamelSelectiveRule";

    final Routers routers;
    final RuleTable table;
    final RuleFile ruleFile;
    final LongAdder unmatched = new LongAdder();
    final LongAdder unreadable = new LongAdder();

    private final String name;

    Router(String name, Routers routers) {
        this.name = name;
        this.routers = routers;
        this.table = new RuleTable(this, routers);
        this.ruleFile = new RuleFile(this);
    }

    public String name() {
        return name;
    }

    /**
     * Sends what the selector matches to an endpoint. Subscribing again under one name replaces the rule.
     *
     * @param order lower goes first, as with {@code ruleOrder}
     * @throws IllegalArgumentException if the rule set or a subscribing route has a rule of that name
     */
    public void subscribe(String rule, int order, Selector selector, String uri) {
        Rule checked = new Rule(rule, selector, requireNonNull(uri, "uri"));
        subscribe(checked, order, open(uri));
    }

    /** As {@link #subscribe(String, int, Selector, String)}, to a processor that the caller starts and stops. */
    public void subscribe(String rule, int order, Selector selector, Processor processor) {
        Rule checked = new Rule(rule, selector);
        subscribe(checked, order, routers.destinationOf(requireNonNull(processor, "processor")));
    }

    private void subscribe(Rule rule, int order, Destination destination) {
        table.put(rule.selector(), new ActiveRule(rule.name(), Origin.JAVA, order, 0, destination, new Tally()));
    }

    /**
     * Removes a rule that {@code subscribe} added. A message that has already matched it is still delivered.
     *
     * @return whether there was such a rule
     */
    public boolean unsubscribe(String rule) {
        return table.remove(rule, Origin.JAVA);
    }

    /**
     * Reads the rule set again, and swaps in all of its rules at once. If anything is wrong with it, this throws and
     * the old rules stay in force.
     */
    public void reload() {
        ruleFile.reload();
    }

    /** As in {@link #counts}, without the cost of listing every rule. */
    @Internal
    public long unmatched() {
        return unmatched.sum();
    }

    /** As in {@link #counts}, without the cost of listing every rule. */
    @Internal
    public long unreadable() {
        return unreadable.sum();
    }

    public RouterCounts counts() {
        return new RouterCounts(name, unmatched.sum(), unreadable.sum(), ruleFile.failure(), table.counts());
    }

    /** A held destination for a rule. */
    Destination open(String uri) {
        String path = uri.strip().replaceFirst("\\?.*", "").replaceFirst("^([^:]*)://", "$1:");
        if (path.equals("selective:router:" + name)) {
            throw new SetupException(
                    "Router '" + name + "' would send a message to itself for ever.", "Send it somewhere else.");
        }
        return routers.open(uri);
    }
}
