package io.github.camelselective.component.router;

import io.github.camelselective.guard.Ending;
import io.github.camelselective.selector.Internal;
import io.github.camelselective.selector.UnreadableMessageException;
import io.github.camelselective.transport.ExchangeView;
import io.github.camelselective.transport.SetupException;
import java.util.List;
import java.util.concurrent.Future;
import org.apache.camel.AsyncCallback;
import org.apache.camel.Exchange;
import org.apache.camel.support.DefaultAsyncProducer;
import org.jspecify.annotations.Nullable;

/** Sends each message to the first rule that matches it, or to all. */
@Internal
public final class RouterProducer extends DefaultAsyncProducer {
    private final Usage usage;
    private final Router router;
    private final RouterOptions options;
    private final @Nullable RuleSource ruleSource;

    private volatile @Nullable Destination otherwise;
    private boolean joined;
    private @Nullable Future<?> refreshing;

    public RouterProducer(Usage usage, Router router, RouterOptions options, @Nullable RuleSource ruleSource) {
        super(usage.endpoint());
        this.usage = usage;
        this.router = router;
        this.options = options;
        this.ruleSource = ruleSource;
    }

    @Override
    public boolean process(Exchange exchange, AsyncCallback callback) {
        boolean all = options.getMatch() == MatchMode.ALL;
        List<ActiveRule> matches;
        try {
            matches = router.table.hold(new ExchangeView(exchange), all ? Integer.MAX_VALUE : 1);
        } catch (UnreadableMessageException e) {
            router.unreadable.increment();
            return fail(exchange, e, callback);
        }
        if (matches.isEmpty()) {
            return sendOtherwise(exchange, callback);
        }
        AsyncCallback counted = counting(exchange, Ending.SELECTED, callback);
        if (all) {
            return new FanOut(this, exchange, matches, counted).start();
        }
        ActiveRule rule = matches.get(0);
        exchange.setProperty(Router.RULE_PROPERTY, rule.name());
        return Destination.send(rule.destination().processor(), exchange, doneSync -> {
            rule.finish(exchange);
            counted.done(doneSync);
        });
    }

    private boolean sendOtherwise(Exchange exchange, AsyncCallback callback) {
        router.unmatched.increment();
        exchange.removeProperty(Router.RULE_PROPERTY);
        Destination destination = otherwise;
        if (destination == null) {
            return fail(exchange, new NoMatchingRuleException(router.name(), exchange), callback);
        }
        return Destination.send(destination.processor(), exchange, counting(exchange, Ending.SKIPPED, callback));
    }

    private boolean fail(Exchange exchange, Exception cause, AsyncCallback callback) {
        exchange.setException(cause);
        usage.tally().count(Ending.FAILED);
        callback.done(true);
        return true;
    }

    private AsyncCallback counting(Exchange exchange, Ending unlessFailed, AsyncCallback callback) {
        return doneSync -> {
            usage.tally().count(ActiveRule.endingOf(exchange, unlessFailed));
            callback.done(doneSync);
        };
    }

    @Override
    protected void doStart() {
        try {
            if (options.getOtherwise() != null) {
                otherwise = router.open(options.getOtherwise());
            }
            if (ruleSource != null) {
                router.ruleFile.join(ruleSource);
                joined = true;
                if (options.getRuleSetRefresh() != null) {
                    refreshing = router.routers.every(options.getRuleSetRefresh(), router.ruleFile.watcher());
                }
            }
        } catch (RuntimeException e) {
            doStop();
            throw e instanceof SetupException mistake ? mistake.in(usage.place()) : e;
        }
        usage.begin().run();
    }

    @Override
    protected void doStop() {
        usage.end().run();
        if (refreshing != null) {
            refreshing.cancel(false);
            refreshing = null;
        }
        if (joined) {
            joined = false;
            router.ruleFile.leave();
        }
        if (otherwise != null) {
            otherwise.release();
            otherwise = null;
        }
    }
}
