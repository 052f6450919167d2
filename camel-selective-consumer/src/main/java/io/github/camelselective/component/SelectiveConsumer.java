package io.github.camelselective.component;

import io.github.camelselective.component.monitoring.EndpointUse;
import io.github.camelselective.guard.Guard;
import io.github.camelselective.rules.RuleSet;
import io.github.camelselective.stamp.Stamps;
import io.github.camelselective.transport.Channel;
import io.github.camelselective.transport.Gate;
import io.github.camelselective.transport.Persistence;
import io.github.camelselective.transport.Selection;
import io.github.camelselective.transport.SelectiveOptions;
import io.github.camelselective.transport.SetupException;
import org.apache.camel.CamelContext;
import org.apache.camel.Consumer;
import org.apache.camel.Processor;
import org.apache.camel.Route;
import org.apache.camel.RouteAware;
import org.apache.camel.ShutdownRunningTask;
import org.apache.camel.StartupListener;
import org.apache.camel.Suspendable;
import org.apache.camel.resume.ConsumerListener;
import org.apache.camel.resume.ConsumerListenerAware;
import org.apache.camel.resume.ResumeAware;
import org.apache.camel.resume.ResumeStrategy;
import org.apache.camel.spi.RouteIdAware;
import org.apache.camel.spi.ShutdownAware;
import org.apache.camel.support.DefaultConsumer;
import org.apache.camel.support.service.ServiceHelper;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The Selective Consumer. Camel talks to the outer consumer only, so this passes all of that on to the wrapped one. */
final class SelectiveConsumer extends DefaultConsumer
        implements Suspendable,
                ShutdownAware,
                StartupListener,
                ConsumerListenerAware<ConsumerListener<?, ?>>,
                ResumeAware<ResumeStrategy> {
    private static final Logger LOG = LoggerFactory.getLogger(SelectiveConsumer.class);

    private final SelectiveEndpoint endpoint;
    private final Channel channel;
    private final Persistence persistence;
    private final RouteErrorHandler errorHandler;
    private final @Nullable Sender discard;
    private final CompetingConsumers.@Nullable Member member;
    private final Consumer wrapped;

    SelectiveConsumer(SelectiveEndpoint endpoint, Processor processor, Channel channel) throws Exception {
        super(endpoint, processor);
        this.endpoint = endpoint;
        this.channel = channel;
        EndpointUse use = endpoint.use();
        Selection selection = endpoint.selection();

        use.setPlan(channel.plan());
        boolean shared = channel.plan().shared();
        Object group = channel.group();
        this.member = group == null ? null : new CompetingConsumers.Member(group, shared, selection.selector(), use);
        this.persistence = new Persistence(use.place());
        this.errorHandler = new RouteErrorHandler();
        this.discard = Sender.forDiscards(endpoint);
        this.wrapped = channel.createConsumer(new Gate(
                guard(endpoint, shared),
                use.newMisses(
                        selection.selector(),
                        endpoint.getComponent().getRecentMisses(),
                        endpoint.getComponent().isShowMissValues()),
                use.tally(),
                new Gate.Exits(getAsyncProcessor(), errorHandler, discard),
                persistence));
        setHealthCheck(new ConsumerHealth(use.place(), persistence, channel, wrapped));
    }

    private static Guard guard(SelectiveEndpoint endpoint, boolean shared) {
        Selection selection = endpoint.selection();
        SelectiveOptions options = endpoint.getConfiguration();
        Guard guard = new Guard(
                selection.selector(),
                shared,
                selection.rules(),
                options.getMaxDeliveries(),
                options.getUnclaimedAfter());
        if (!options.isUseStamp() || selection.rules() == null || selection.rule() == null) {
            return guard;
        }
        if (shared) {
            LOG.warn(
                    "In {}: useStamp has no effect on a shared queue, where every message is checked exactly.",
                    endpoint.use().place());
        }
        return guard.skipping(new Stamps(selection.rules()).rulesOut(selection.rule()));
    }

    @Override
    public void setRoute(Route route) {
        super.setRoute(route);
        errorHandler.attachTo(route);
        if (wrapped instanceof RouteAware aware) {
            aware.setRoute(route);
        }
    }

    @Override
    public void setRouteId(String routeId) {
        super.setRouteId(routeId);
        if (wrapped instanceof RouteIdAware aware) {
            aware.setRouteId(routeId);
        }
    }

    @Override
    @SuppressWarnings("unchecked")
    public void setConsumerListener(@Nullable ConsumerListener<?, ?> listener) {
        if (listener != null && wrapped instanceof ConsumerListenerAware<?> aware) {
            ((ConsumerListenerAware<ConsumerListener<?, ?>>) aware).setConsumerListener(listener);
        }
    }

    @Override
    public @Nullable ConsumerListener<?, ?> getConsumerListener() {
        return wrapped instanceof ConsumerListenerAware<?> aware ? aware.getConsumerListener() : null;
    }

    @Override
    public String adapterFactoryService() {
        return resumable().adapterFactoryService();
    }

    @Override
    public void setResumeStrategy(ResumeStrategy strategy) {
        resumable().setResumeStrategy(strategy);
    }

    @Override
    public @Nullable ResumeStrategy getResumeStrategy() {
        return wrapped instanceof ResumeAware<?> aware ? aware.getResumeStrategy() : null;
    }

    /** Camel asks for this only on a route that has {@code resumable()}. */
    @SuppressWarnings("unchecked")
    private ResumeAware<ResumeStrategy> resumable() {
        if (wrapped instanceof ResumeAware<?> aware) {
            return (ResumeAware<ResumeStrategy>) aware;
        }
        throw new SetupException(
                        "The wrapped endpoint cannot resume from a stored offset.",
                        "Take resumable() out of the route.")
                .in(endpoint.use().place());
    }

    @Override
    protected void doStart() throws Exception {
        super.doStart();
        String place = endpoint.use().place();
        try {
            if (member != null) {
                endpoint.getComponent().competingConsumers().join(member);
            }
            channel.prepare();
            endpoint.use().setPlan(channel.plan());
            endpoint.requirePushdown(channel.plan());
            LOG.info("Plan of {}: {}", place, channel.plan());
            channel.plan().warnings().forEach(warning -> LOG.warn("In {}: {}", place, warning));
            RuleSet rules = endpoint.selection().rules();
            if (rules != null && channel.plan().shared()) {
                endpoint.getComponent().coverageWarning().check(rules, place);
            }
            persistence.start();
            ServiceHelper.startService(discard, errorHandler);
            endpoint.getComponent().operations().add(endpoint.use());
            channel.start(wrapped);
        } catch (SetupException e) {
            throw e.in(place);
        }
    }

    @Override
    protected void doStop() throws Exception {
        persistence.stop();
        try {
            channel.stop(wrapped);
        } finally {
            if (member != null) {
                endpoint.getComponent().competingConsumers().leave(member);
            }
            endpoint.getComponent().operations().remove(endpoint.use());
            ServiceHelper.stopService(discard, errorHandler);
            super.doStop();
        }
    }

    @Override
    protected void doShutdown() throws Exception {
        ServiceHelper.stopAndShutdownServices(wrapped, discard);
        super.doShutdown();
    }

    @Override
    protected void doSuspend() throws Exception {
        channel.suspend(wrapped);
    }

    @Override
    protected void doResume() throws Exception {
        channel.resume(wrapped);
    }

    @Override
    public boolean deferShutdown(ShutdownRunningTask task) {
        return wrapped instanceof ShutdownAware aware && aware.deferShutdown(task);
    }

    @Override
    public int getPendingExchangesSize() {
        return wrapped instanceof ShutdownAware aware ? aware.getPendingExchangesSize() : 0;
    }

    @Override
    public void prepareShutdown(boolean suspendOnly, boolean forced) {
        if (wrapped instanceof ShutdownAware aware) {
            aware.prepareShutdown(suspendOnly, forced);
        }
    }

    @Override
    public void onCamelContextStarted(CamelContext context, boolean alreadyStarted) throws Exception {
        if (wrapped instanceof StartupListener listener) {
            listener.onCamelContextStarted(context, alreadyStarted);
        }
    }
}
