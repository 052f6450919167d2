package io.github.camelselective.transport.memory;

import io.github.camelselective.selector.MessageView;
import io.github.camelselective.stamp.Payload;
import io.github.camelselective.transport.ControlHeaders;
import io.github.camelselective.transport.ExchangeView;
import io.github.camelselective.transport.Misses;
import java.io.IOException;
import java.io.InputStream;
import java.io.Reader;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import org.apache.camel.Endpoint;
import org.apache.camel.Exchange;
import org.apache.camel.Message;
import org.apache.camel.StreamCache;
import org.jspecify.annotations.Nullable;

/** A message as a broker would carry it: a body, and headers whose names keep their case. */
final class Original implements MessageView, Payload, Misses.Described {
    private final Endpoint endpoint;
    private final String id;
    private final Map<String, Object> headers = new LinkedHashMap<>();
    private final @Nullable Object body;
    private final ExchangeView bodyReader;

    /** Leaves out Camel's control headers, and those that are named. */
    Original(Endpoint endpoint, Message stored, Collection<String> without) {
        // A stream can be read once, and may be closed when its sender is done.
        if (stored.getBody() instanceof Reader) {
            stored.setBody(stored.getBody(String.class));
        } else if (stored.getBody() instanceof InputStream || stored.getBody() instanceof StreamCache) {
            if (stored.getBody() instanceof StreamCache cache) {
                cache.reset();
            }
            stored.setBody(stored.getBody(byte[].class));
        }
        this.endpoint = endpoint;
        this.id = stored.getMessageId();
        this.body = stored.getBody();
        headers.putAll(stored.getHeaders());
        headers.keySet().removeIf(name -> ControlHeaders.isControl(name) || without.contains(name));
        this.bodyReader = new ExchangeView(exchangeWith(body));
    }

    /** A new exchange, through which nothing can change this message's bytes or its set of headers. */
    Exchange toExchange() {
        return exchangeWith(body instanceof byte[] bytes ? bytes.clone() : body);
    }

    private Exchange exchangeWith(@Nullable Object content) {
        Exchange exchange = endpoint.createExchange();
        exchange.getIn().setMessageId(id);
        exchange.getIn().getHeaders().putAll(headers);
        exchange.getIn().setBody(content);
        return exchange;
    }

    @Override
    public String id() {
        return id;
    }

    @Override
    public Set<String> headerNames() {
        return headers.keySet();
    }

    @Override
    public @Nullable Object header(String name) {
        return headers.get(name);
    }

    @Override
    public @Nullable Object body() {
        return bodyReader.body();
    }

    @Override
    public @Nullable Object payload() throws IOException {
        return bodyReader.payload();
    }
}
