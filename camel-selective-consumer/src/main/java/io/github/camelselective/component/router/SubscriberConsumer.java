package io.github.camelselective.component.router;

import io.github.camelselective.component.router.ActiveRule.Origin;
import io.github.camelselective.selector.Internal;
import io.github.camelselective.selector.Selector;
import io.github.camelselective.transport.SetupException;
import java.util.Collection;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.camel.CamelContext;
import org.apache.camel.Processor;
import org.apache.camel.Route;
import org.apache.camel.ShutdownRunningTask;
import org.apache.camel.Suspendable;
import org.apache.camel.spi.ShutdownAware;
import org.apache.camel.support.DefaultConsumer;
import org.apache.camel.support.LifecycleStrategySupport;
import org.jspecify.annotations.Nullable;

/** Makes its route a rule of a router, named by the route's id, while the route runs. */
@Internal
public final class SubscriberConsumer extends DefaultConsumer implements Suspendable, ShutdownAware {
    private final Usage usage;
    private final Router router;
    private final Selector selector;
    private final int order;
    /** Those that a rule or a message still holds. */
    private final Set<Destination> open = ConcurrentHashMap.newKeySet();

    private volatile @Nullable String subscribedAs;

    public SubscriberConsumer(Usage usage, Processor processor, Router router, Selector selector, int order) {
        super(usage.endpoint(), processor);
        this.usage = usage;
        this.router = router;
        this.selector = selector;
        this.order = order;
        router.routers.subscribeRoutesEarly();
    }

    /**
     * A context that starts readies all its routes, and only then starts their consumers, one by one. Subscribing
     * in between keeps a route that starts first from sending past those that start after it.
     */
    static final class EarlySubscription extends LifecycleStrategySupport {
        @Override
        public void onRoutesAdd(Collection<Route> routes) {
            for (Route route : routes) {
                if (route.getConsumer() instanceof SubscriberConsumer consumer && startsByItself(route)) {
                    consumer.subscribe();
                }
            }
        }

        @Override
        public void onRoutesRemove(Collection<Route> routes) {
            for (Route route : routes) {
                if (route.getConsumer() instanceof SubscriberConsumer consumer) {
                    consumer.unsubscribe();
                }
            }
        }

        private static boolean startsByItself(Route route) {
            CamelContext context = route.getCamelContext();
            return !context.isStarted()
                    && !Boolean.FALSE.equals(context.isAutoStartup())
                    && !Boolean.FALSE.equals(route.isAutoStartup())
                    && context.getAutoStartupExcludePattern() == null;
        }
    }

    private synchronized void subscribe() {
        if (subscribedAs != null) {
            return;
        }
        try {
            String name = getRouteId();
            if (name == null) {
                throw new SetupException("Only a route can subscribe with from.", "In Java, call Router.subscribe.");
            }
            Destination destination = new Destination(getAsyncProcessor(), getAsyncProcessor(), open::remove);
            open.add(destination);
            router.table.put(selector, new ActiveRule(name, Origin.ROUTE, order, 0, destination, usage.tally()));
            subscribedAs = name;
        } catch (SetupException e) {
            throw e.in(usage.place());
        }
    }

    private synchronized void unsubscribe() {
        if (subscribedAs != null) {
            router.table.remove(subscribedAs, Origin.ROUTE);
            subscribedAs = null;
        }
    }

    @Override
    protected void doStart() throws Exception {
        super.doStart();
        subscribe();
        usage.begin().run();
    }

    /**
     * A context that stops may stop a sender's consumer after this one, with a last message that did not count as in
     * flight. So the rule and the route's processor stay until the route is shut down, after every consumer.
     */
    @Override
    protected void doStop() throws Exception {
        usage.end().run();
        if (!getEndpoint().getCamelContext().isStopping()) {
            unsubscribe();
            super.doStop();
        }
    }

    /** A context resumes its routes one by one, so a sender would start on its backlog before this rule was back. */
    @Override
    protected void doSuspend() {
        if (!getEndpoint().getCamelContext().isSuspending()) {
            unsubscribe();
        }
    }

    @Override
    protected void doResume() {
        subscribe();
    }

    /** When every route stops, the senders' last messages still need this one. Stopped alone, it leaves at once. */
    @Override
    public boolean deferShutdown(ShutdownRunningTask task) {
        CamelContext context = getEndpoint().getCamelContext();
        return context.isStopping() || context.isSuspending();
    }

    /** The messages that have matched this rule, and may not have entered the route yet. */
    @Override
    public int getPendingExchangesSize() {
        return Math.max(0, open.stream().mapToInt(Destination::holders).sum() - (subscribedAs == null ? 0 : 1));
    }

    @Override
    public void prepareShutdown(boolean suspendOnly, boolean forced) {}
}
