package io.github.camelselective.component;

import org.apache.camel.AsyncCallback;
import org.apache.camel.AsyncProcessor;
import org.apache.camel.CamelContext;
import org.apache.camel.Exchange;
import org.apache.camel.Processor;
import org.apache.camel.Route;
import org.apache.camel.RuntimeCamelException;
import org.apache.camel.support.AsyncProcessorConverterHelper;
import org.apache.camel.support.AsyncProcessorSupport;
import org.apache.camel.support.PluginHelper;
import org.apache.camel.support.service.ServiceHelper;
import org.jspecify.annotations.Nullable;

/**
 * Gives an exchange that failed before its route to that route's error handler, so that {@code onException} and a dead
 * letter channel see it while the route's steps do not.
 */
final class RouteErrorHandler extends AsyncProcessorSupport {
    private static final String FAILURE = "CamelSelectiveFailure";
    private static final String HANDLER = "selectiveErrorHandler";

    private volatile @Nullable AsyncProcessor handler;

    /**
     * Camel forgets a route's error handling once the application is up, and makes a new consumer for each start. So
     * the route's first consumer builds the handler, and leaves it with the route.
     */
    void attachTo(Route route) {
        handler = (AsyncProcessor) route.getProperties().computeIfAbsent(HANDLER, key -> build(route));
    }

    private static AsyncProcessor build(Route route) {
        CamelContext context = route.getCamelContext();
        Processor fail = exchange -> exchange.setException(exchange.getProperty(FAILURE, Exception.class));
        try {
            Processor handled = context.getCamelContextExtension().createErrorHandler(route, fail);
            return AsyncProcessorConverterHelper.convert(PluginHelper.getInternalProcessorFactory(context)
                    .addUnitOfWorkProcessorAdvice(context, handled, route));
        } catch (Exception e) {
            throw RuntimeCamelException.wrapRuntimeCamelException(e);
        }
    }

    @Override
    public boolean process(Exchange exchange, AsyncCallback callback) {
        AsyncProcessor current = handler;
        if (current == null) {
            callback.done(true);
            return true;
        }
        exchange.setProperty(FAILURE, exchange.getException());
        exchange.setException(null);
        return current.process(exchange, callback);
    }

    @Override
    protected void doStart() {
        ServiceHelper.startService(handler);
    }

    @Override
    protected void doStop() {
        ServiceHelper.stopService(handler);
    }
}
