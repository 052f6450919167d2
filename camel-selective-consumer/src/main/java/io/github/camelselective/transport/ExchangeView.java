package io.github.camelselective.transport;

import io.github.camelselective.selector.Internal;
import io.github.camelselective.selector.MessageView;
import io.github.camelselective.stamp.Payload;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.Reader;
import java.io.StringReader;
import java.util.List;
import java.util.Map;
import org.apache.camel.Exchange;
import org.apache.camel.Message;
import org.apache.camel.StreamCache;
import org.jspecify.annotations.Nullable;

/** A Camel message as a selector sees it. Names follow Camel's headers, which ignore case. */
@Internal
public final class ExchangeView implements MessageView, Payload {
    /** Lets the predicates of one {@code choice} share the parsed body. */
    private static final String PARSED_BODY = "CamelSelectiveParsedBody";

    private final Exchange exchange;
    private final Message message;

    public ExchangeView(Exchange exchange) {
        this.exchange = exchange;
        this.message = exchange.getMessage();
    }

    @Override
    public @Nullable Object header(String name) {
        return message.getHeader(name);
    }

    @Override
    public @Nullable Object body() {
        Object body = message.getBody();
        if (body == null || body instanceof Map || body instanceof List) {
            return body;
        }
        if (exchange.getProperty(PARSED_BODY) instanceof Parsed parsed && parsed.isOf(body)) {
            return parsed.body();
        }
        Parsed parsed = new Parsed(message);
        try {
            return parsed.body();
        } finally {
            // Stored only once it is read, as copies of the exchange may share it across threads.
            exchange.setProperty(PARSED_BODY, parsed);
        }
    }

    @Override
    public @Nullable Object payload() throws IOException {
        Object body = message.getBody();
        return body == null || body instanceof Map || body instanceof List ? body : new Parsed(message).rawBody();
    }

    private static final class Parsed extends BodyOnce {
        private final Message message;
        private @Nullable Object source;

        Parsed(Message message) {
            this.message = message;
        }

        @SuppressWarnings("ReferenceEquality")
        boolean isOf(Object body) {
            return source == body;
        }

        @Override
        public @Nullable Object header(String name) {
            return message.getHeader(name);
        }

        @Override
        protected @Nullable Object rawBody() throws IOException {
            Object raw = read(message.getBody());
            source = message.getBody();
            return raw;
        }

        private Object read(Object body) throws IOException {
            if (body instanceof CharSequence || body instanceof byte[]) {
                return body;
            }
            if (body instanceof StreamCache cache) {
                ByteArrayOutputStream bytes = new ByteArrayOutputStream();
                cache.reset();
                cache.writeTo(bytes);
                cache.reset();
                return bytes.toByteArray();
            }
            if (body instanceof InputStream stream) {
                try (stream) {
                    byte[] bytes = stream.readAllBytes();
                    message.setBody(new ByteArrayInputStream(bytes));
                    return bytes;
                }
            }
            if (body instanceof Reader) {
                String text = message.getBody(String.class);
                message.setBody(new StringReader(text));
                return text;
            }
            if (body instanceof java.nio.ByteBuffer buffer) {
                byte[] bytes = new byte[buffer.remaining()];
                buffer.duplicate().get(bytes);
                return bytes;
            }
            Exchange exchange = message.getExchange();
            byte[] bytes = exchange.getContext().getTypeConverter().tryConvertTo(byte[].class, exchange, body);
            return bytes == null ? body : bytes;
        }
    }
}
