package io.github.camelselective.testkit;

import com.rabbitmq.client.AMQP;
import com.rabbitmq.client.Channel;
import com.rabbitmq.client.Connection;
import com.rabbitmq.client.GetResponse;
import com.rabbitmq.client.LongString;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/** A native RabbitMQ client: it publishes and reads with no Camel in between, and reconnects when it has to. */
public final class RabbitClient implements AutoCloseable {
    private final com.rabbitmq.client.ConnectionFactory factory = new com.rabbitmq.client.ConnectionFactory();
    private @Nullable Connection connection;
    private @Nullable Channel channel;

    public RabbitClient(String url) {
        try {
            factory.setUri(url);
        } catch (java.net.URISyntaxException | java.security.GeneralSecurityException e) {
            throw new IllegalArgumentException(e);
        }
        factory.setAutomaticRecoveryEnabled(false);
    }

    /** An open channel in confirm mode. */
    public synchronized Channel channel() throws IOException, TimeoutException {
        if (connection == null || !connection.isOpen()) {
            connection = factory.newConnection();
        }
        if (channel == null || !channel.isOpen()) {
            channel = connection.createChannel();
            channel.confirmSelect();
        }
        return channel;
    }

    /** Declares a durable queue. */
    public void declare(String queue, Map<String, Object> arguments) throws Exception {
        channel().queueDeclare(queue, true, false, false, arguments);
    }

    /** Publishes one persistent message for each set of headers. */
    public void publish(String exchange, String key, String body, List<? extends Map<String, ?>> messages)
            throws Exception {
        Channel open = channel();
        for (Map<String, ?> headers : messages) {
            open.basicPublish(exchange, key, persistent(headers).build(), body.getBytes(StandardCharsets.UTF_8));
        }
        open.waitForConfirmsOrDie(Ledger.PATIENCE.toMillis());
    }

    public void publish(String exchange, String key, AMQP.BasicProperties properties) throws Exception {
        channel().basicPublish(exchange, key, properties, "body".getBytes(StandardCharsets.UTF_8));
        channel().waitForConfirmsOrDie(Ledger.PATIENCE.toMillis());
    }

    public static AMQP.BasicProperties.Builder persistent(Map<String, ?> headers) {
        return new AMQP.BasicProperties.Builder().deliveryMode(2).headers(new HashMap<String, Object>(headers));
    }

    /** The messages that are ready, so not those in delivery. A missing queue has none. */
    public long depth(String queue) throws Exception {
        try {
            return channel().messageCount(queue);
        } catch (IOException e) {
            if (String.valueOf(e.getCause()).contains("NOT_FOUND")) {
                return 0;
            }
            throw e;
        }
    }

    /** Takes this many messages off a queue, waiting for them if need be. */
    public List<GetResponse> take(String queue, long count) {
        List<GetResponse> taken = new ArrayList<>();
        while (taken.size() < count) {
            taken.add(org.awaitility.Awaitility.await()
                    .pollInSameThread()
                    .pollDelay(Duration.ZERO)
                    .pollInterval(Duration.ofMillis(10))
                    .atMost(Ledger.PATIENCE)
                    .until(() -> channel().basicGet(queue, true), Objects::nonNull));
        }
        return taken;
    }

    /** A message's headers, with text as strings. */
    public static Map<String, Object> headers(GetResponse message) {
        Map<String, Object> headers =
                new HashMap<>(Objects.requireNonNullElse(message.getProps().getHeaders(), Map.of()));
        headers.replaceAll((name, value) -> value instanceof LongString ? value.toString() : value);
        return headers;
    }

    @Override
    public synchronized void close() {
        if (connection != null) {
            connection.abort();
        }
    }
}
