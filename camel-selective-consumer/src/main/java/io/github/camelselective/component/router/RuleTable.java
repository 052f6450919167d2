package io.github.camelselective.component.router;

import io.github.camelselective.component.router.ActiveRule.Origin;
import io.github.camelselective.component.router.RouterCounts.RuleCounts;
import io.github.camelselective.guard.Ending;
import io.github.camelselective.index.LiveIndex;
import io.github.camelselective.index.LiveIndex.Item;
import io.github.camelselective.selector.MessageView;
import io.github.camelselective.selector.Selector;
import io.github.camelselective.selector.text.Printable;
import io.github.camelselective.transport.SetupException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One router's rules. Changes take turns; matching takes no lock. */
final class RuleTable {
    private final Router router;
    private final RuleWatcher watcher;
    private final LiveIndex<ActiveRule> index;
    private final Map<String, ActiveRule> byName = new HashMap<>();

    RuleTable(Router router, Routers routers) {
        this.watcher = routers.watcher;
        this.router = router;
        this.index = new LiveIndex<>(ActiveRule.ORDER, routers::inBackground);
    }

    /** The first {@code limit} matches, with their destinations held: each must be finished or released. */
    List<ActiveRule> hold(MessageView message, int limit) {
        while (true) {
            List<ActiveRule> matches = index.match(message, limit);
            int held = 0;
            while (held < matches.size() && matches.get(held).destination().hold()) {
                held++;
            }
            if (held == matches.size()) {
                return matches;
            }
            // A rule has gone since the match, so the index already has a newer answer.
            matches.subList(0, held).forEach(rule -> rule.destination().release());
        }
    }

    /** Adds a rule, or replaces the one of its name. It takes over the caller's hold on the destination. */
    void put(Selector selector, ActiveRule rule) {
        change(List.of(), List.of(new Item<>(rule.name(), selector, rule)));
    }

    synchronized boolean remove(String name, Origin origin) {
        ActiveRule rule = byName.get(name);
        if (rule == null || rule.origin() != origin) {
            return false;
        }
        change(List.of(name), List.of());
        return true;
    }

    synchronized void replaceRuleSet(List<Item<ActiveRule>> rules) {
        change(
                byName.values().stream()
                        .filter(rule -> rule.origin() == Origin.RULE_SET)
                        .map(ActiveRule::name)
                        .toList(),
                rules);
    }

    private synchronized void change(List<String> removed, List<Item<ActiveRule>> added) {
        List<Item<ActiveRule>> counted = new ArrayList<>();
        try {
            added.forEach(item -> counted.add(succeeding(item)));
        } catch (SetupException e) {
            added.forEach(item -> item.value().destination().release());
            throw e;
        }
        index.change(removed, counted);
        removed.forEach(name -> release(byName.remove(name)));
        counted.forEach(item -> release(byName.put(item.name(), item.value())));
        removed.stream().filter(name -> !byName.containsKey(name)).forEach(name -> watcher.removed(router, name));
        counted.forEach(item -> watcher.added(router, item.name(), item.value().tally()));
    }

    private Item<ActiveRule> succeeding(Item<ActiveRule> item) {
        ActiveRule before = byName.get(item.name());
        if (before == null) {
            return item;
        }
        if (before.origin() != item.value().origin()) {
            throw new SetupException(
                    "Router '" + router.name() + "' already has a rule '" + Printable.line(item.name(), 100)
                            + "', from " + before.origin().description + ".",
                    "Rename one of the two.");
        }
        return new Item<>(item.name(), item.selector(), item.value().countingInto(before.tally()));
    }

    private static void release(@Nullable ActiveRule rule) {
        if (rule != null) {
            rule.destination().release();
        }
    }

    synchronized List<RuleCounts> counts() {
        return byName.values().stream()
                .sorted(ActiveRule.ORDER)
                .map(rule -> new RuleCounts(
                        rule.name(),
                        rule.tally().get(Ending.SELECTED),
                        rule.tally().get(Ending.FAILED)))
                .toList();
    }
}
