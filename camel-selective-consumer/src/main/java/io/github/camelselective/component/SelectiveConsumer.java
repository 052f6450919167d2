package io.github.camelselective.component;

import io.github.camelselective.transport.Channel;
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

/** The Selective Consumer. Camel talks to the outer consumer only, so this passes all of that on to the wrapped one. */
final class SelectiveConsumer extends DefaultConsumer
        implements Suspendable,
                ShutdownAware,
                StartupListener,
                ConsumerListenerAware<ConsumerListener<?, ?>>,
                ResumeAware<ResumeStrategy> {
    private final SelectiveEndpoint endpoint;
    private final Channel channel;
    private final RouteErrorHandler errorHandler = new RouteErrorHandler();
    private final Intake intake;
    private final Consumer wrapped;

    SelectiveConsumer(SelectiveEndpoint endpoint, Processor processor, Channel channel) throws Exception {
        super(endpoint, processor);
        this.endpoint = endpoint;
        this.channel = channel;
        this.intake = new Intake(endpoint, channel, getAsyncProcessor(), errorHandler, false);
        this.wrapped = channel.createConsumer(intake.pipeline());
        setHealthCheck(new ConsumerHealth(endpoint.use().place(), intake.pipeline(), channel, wrapped));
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

    /** Camel would run the start again on top of the suspended consumer, with a second connection. */
    @Override
    public void start() {
        if (isSuspended()) {
            resume();
        } else {
            super.start();
        }
    }

    @Override
    protected void doStart() throws Exception {
        super.doStart();
        intake.start(() -> channel.start(wrapped));
    }

    @Override
    protected void doStop() throws Exception {
        try {
            intake.stop(() -> channel.stop(wrapped));
        } finally {
            super.doStop();
        }
    }

    @Override
    protected void doShutdown() throws Exception {
        ServiceHelper.stopAndShutdownService(wrapped);
        intake.shutdown();
        super.doShutdown();
    }

    @Override
    protected void doSuspend() throws Exception {
        intake.pipeline().suspend();
        channel.suspend(wrapped);
    }

    @Override
    protected void doResume() throws Exception {
        intake.pipeline().resume();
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
