package io.github.camelselective.cli;

import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.camel.CamelContext;
import org.apache.camel.Exchange;
import org.apache.camel.NamedNode;
import org.apache.camel.Route;
import org.apache.camel.spi.RoutePolicy;
import org.apache.camel.spi.RoutePolicyFactory;
import org.apache.camel.support.RoutePolicySupport;

/** Counts the exchanges that leave each route, selective or not. */
final class RouteActivity implements RoutePolicyFactory {
    record RouteCounts(String route, String endpoint, long completed, long failed) {}

    private final Map<String, Counter> counters = new ConcurrentHashMap<>();

    @Override
    public RoutePolicy createRoutePolicy(CamelContext context, String routeId, NamedNode definition) {
        return counterOf(routeId);
    }

    List<RouteCounts> counts(CamelContext context) {
        return context.getRoutes().stream()
                .map(route -> {
                    Counter counter = counterOf(route.getId());
                    // The options may hold secrets.
                    String endpoint = route.getEndpoint().getEndpointBaseUri().replaceFirst("://", ":");
                    return new RouteCounts(route.getId(), endpoint, counter.completed.get(), counter.failed.get());
                })
                .toList();
    }

    private Counter counterOf(String routeId) {
        return counters.computeIfAbsent(routeId, id -> new Counter());
    }

    private static final class Counter extends RoutePolicySupport {
        private final AtomicLong completed = new AtomicLong();
        private final AtomicLong failed = new AtomicLong();

        @Override
        public void onExchangeDone(Route route, Exchange exchange) {
            (exchange.isFailed() ? failed : completed).incrementAndGet();
        }
    }
}
