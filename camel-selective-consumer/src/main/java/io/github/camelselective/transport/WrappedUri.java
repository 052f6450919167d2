package io.github.camelselective.transport;

import io.github.camelselective.selector.Internal;
import io.github.camelselective.selector.text.Printable;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.apache.camel.CamelContext;
import org.apache.camel.Endpoint;
import org.apache.camel.spi.InterceptSendToEndpoint;
import org.apache.camel.util.URISupport;
import org.jspecify.annotations.Nullable;

/**
 * The endpoint inside a {@code selective:} URI.
 *
 * @param base its scheme and path
 * @param options its options in order, as URI text; a name may repeat
 */
@Internal
public record WrappedUri(String base, List<Map.Entry<String, String>> options) {
    public WrappedUri {
        options = List.copyOf(options);
    }

    public String scheme() {
        int colon = base.indexOf(':');
        return colon < 0 ? base : base.substring(0, colon);
    }

    /** The option's text as it stands in the URI, or null. Like Camel, it ignores the name's case. */
    public @Nullable String option(String name) {
        return options.stream()
                .filter(option -> option.getKey().equalsIgnoreCase(name))
                .map(Map.Entry::getValue)
                .findFirst()
                .orElse(null);
    }

    /** The whole URI. It holds secrets. */
    public String uri() {
        return options.isEmpty()
                ? base
                : options.stream()
                        .map(option -> option.getKey() + "=" + option.getValue())
                        .collect(Collectors.joining("&", base + "?", ""));
    }

    /** An endpoint that no other route shares, so that a transport may set its options. */
    public <T extends Endpoint> T privateEndpoint(CamelContext context, Class<T> type) {
        Endpoint endpoint = context.getCamelContextExtension().getPrototypeEndpoint(uri());
        return type.cast(endpoint instanceof InterceptSendToEndpoint mock ? mock.getOriginalEndpoint() : endpoint);
    }

    /** The scheme and path, safe to log. */
    @Override
    public String toString() {
        return Printable.line(URISupport.sanitizeUri(base), 300);
    }
}
