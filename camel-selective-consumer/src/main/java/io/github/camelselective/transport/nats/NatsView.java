package io.github.camelselective.transport.nats;

import io.github.camelselective.transport.BodyOnce;
import io.github.camelselective.transport.ControlHeaders;
import io.github.camelselective.transport.Misses;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import org.apache.camel.Exchange;
import org.apache.camel.component.nats.NatsConstants;
import org.apache.camel.spi.HeaderFilterStrategy;
import org.jspecify.annotations.Nullable;

/** A NATS message as a selector and a route see it. A token hides any header of its name. */
final class NatsView extends BodyOnce implements Misses.Described {
    private final Original message;
    private final Supplier<String> id;
    private final Map<String, String> tokens;
    private final Map<String, List<String>> headers;

    NatsView(Original message, SubjectPattern pattern, Supplier<String> id) {
        this.message = message;
        this.id = id;
        this.tokens = pattern.read(Subject.of(message.subject()));
        this.headers = LenientPort.unwrap(message.headers());
    }

    @Override
    public String id() {
        return id.get();
    }

    @Override
    public Set<String> headerNames() {
        Set<String> names = new HashSet<>(headers.keySet());
        names.addAll(tokens.keySet());
        return names;
    }

    @Override
    public @Nullable Object header(String name) {
        String token = tokens.get(name);
        if (token != null) {
            return token;
        }
        List<String> values = headers.get(name);
        return values != null && values.size() == 1 ? values.get(0) : values;
    }

    @Override
    protected Object rawBody() {
        return message.body();
    }

    /** Gives the exchange copies of the body and the headers, since a route may change them in place. */
    void fill(Exchange exchange, HeaderFilterStrategy filter) {
        var in = exchange.getIn();
        in.setBody(message.body().clone());
        headers.forEach((name, values) -> {
            if (!ControlHeaders.isControl(name) && !filter.applyFilterToExternalHeaders(name, values, exchange)) {
                in.setHeader(name, values.size() == 1 ? values.get(0) : new ArrayList<>(values));
            }
        });
        in.setHeader(NatsConstants.NATS_SUBJECT, message.subject());
        tokens.forEach(in::setHeader);
    }
}
