package io.github.camelselective.component;

import java.util.function.Supplier;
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

    private final Supplier<@Nullable Route> route;
    private @Nullable AsyncProcessor handler;

    RouteErrorHandler(Supplier<@Nullable Route> route) {
        this.route = route;
    }

    @Override
    public boolean process(Exchange exchange, AsyncCallback callback) {
        AsyncProcessor current = handler();
        if (current == null) {
            callback.done(true);
            return true;
        }
        exchange.setProperty(FAILURE, exchange.getException());
        exchange.setException(null);
        return current.process(exchange, callback);
    }

    /** Built on first use, as most routes never need it. */
    private synchronized @Nullable AsyncProcessor handler() {
        Route owner = route.get();
        if (handler == null && owner != null) {
            CamelContext context = owner.getCamelContext();
            Processor fail = exchange -> exchange.setException(exchange.getProperty(FAILURE, Exception.class));
            try {
                Processor handled = context.getCamelContextExtension().createErrorHandler(owner, fail);
                handler = AsyncProcessorConverterHelper.convert(PluginHelper.getInternalProcessorFactory(context)
                        .addUnitOfWorkProcessorAdvice(context, handled, owner));
            } catch (Exception e) {
                throw RuntimeCamelException.wrapRuntimeCamelException(e);
            }
            ServiceHelper.startService(handler);
        }
        return handler;
    }

    @Override
    public synchronized void stop() {
        ServiceHelper.stopService(handler);
        handler = null;
    }
}
