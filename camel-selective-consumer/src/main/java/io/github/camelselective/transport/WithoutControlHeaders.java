package io.github.camelselective.transport;

import io.github.camelselective.selector.Internal;
import org.apache.camel.Exchange;
import org.apache.camel.spi.HeaderFilterStrategy;

/** A component's header strategy that also keeps a sender from setting {@link ControlHeaders}. */
@Internal
public record WithoutControlHeaders(HeaderFilterStrategy components) implements HeaderFilterStrategy {
    @Override
    public boolean applyFilterToCamelHeaders(String name, Object value, Exchange exchange) {
        return components.applyFilterToCamelHeaders(name, value, exchange);
    }

    @Override
    public boolean applyFilterToExternalHeaders(String name, Object value, Exchange exchange) {
        return ControlHeaders.isControl(name) || components.applyFilterToExternalHeaders(name, value, exchange);
    }
}
