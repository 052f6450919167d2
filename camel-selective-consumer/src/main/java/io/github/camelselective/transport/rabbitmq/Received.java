package io.github.camelselective.transport.rabbitmq;

import com.rabbitmq.client.AMQP;
import com.rabbitmq.client.Envelope;
import com.rabbitmq.client.LongString;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;

/**
 * A delivery as its publisher sent it, and the copies that can be made of it.
 *
 * <p>Publishing a message again loses its exchange and routing key, and some of its properties would act again. A copy
 * keeps all of those in one header, the trail, beside the guard's counters. Anyone can forge a trail, so nothing in it
 * is taken for a destination or for the validated user.
 */
final class Received {
    static final String TRAIL = "selectiveTrail";

    /** Another user's id would close the channel, so a copy has it here, where the broker does not vouch for it. */
    static final String USER_ID = "selectiveUserId";

    private static final String EXCHANGE = "exchange";
    private static final String ROUTING_KEY = "routingKey";
    private static final String EXPIRATION = "expiration";
    private static final String EXPIRES_AT = "expiresAt";
    private static final String HEADERS = "headers";
    private static final String HOPS = "hops";
    private static final String SINCE = "since";
    private static final String DELIVERY_COUNT = "x-delivery-count";

    /** The broker routes by CC again, and drops a message whose x-death looks like a cycle. */
    private static final Pattern ACTS_AGAIN = Pattern.compile("CC|x-death|x-(first|last)-death-.*");

    static final Set<String> OF_ONE_DELIVERY = Set.of(DELIVERY_COUNT, "x-acquired-count");

    private final Envelope envelope;
    private final AMQP.BasicProperties properties;
    private final Map<?, ?> trail;
    private final Map<String, Object> headers;

    Received(Envelope envelope, AMQP.BasicProperties properties) {
        Map<String, Object> sent = Objects.requireNonNullElse(properties.getHeaders(), Map.of());
        if (!sent.containsKey(TRAIL)) {
            this.trail = Map.of();
            this.headers = sent;
            this.envelope = envelope;
            this.properties = properties;
            return;
        }
        this.trail = sent.get(TRAIL) instanceof Map<?, ?> table ? table : Map.of();
        this.headers = new HashMap<>(sent);
        headers.remove(TRAIL);
        if (trail.get(HEADERS) instanceof Map<?, ?> setAside) {
            // What the delay queue has added is no part of the message.
            headers.keySet()
                    .removeIf(
                            name -> number(HOPS) > 0 && ACTS_AGAIN.matcher(name).matches());
            setAside.forEach((name, value) -> {
                if (ACTS_AGAIN.matcher(name.toString()).matches()) {
                    headers.putIfAbsent(name.toString(), value);
                }
            });
        }
        this.envelope = new Envelope(
                envelope.getDeliveryTag(),
                envelope.isRedeliver(),
                text(EXCHANGE).orElse(envelope.getExchange()),
                text(ROUTING_KEY).orElse(envelope.getRoutingKey()));
        this.properties = properties
                .builder()
                .headers(headers)
                .expiration(
                        text(EXPIRATION).filter(ttl -> ttl.matches("\\d{1,15}")).orElse(properties.getExpiration()))
                .build();
    }

    Envelope envelope() {
        return envelope;
    }

    AMQP.BasicProperties properties() {
        return properties;
    }

    Map<String, Object> headers() {
        return headers;
    }

    int hops() {
        return (int) Math.min(number(HOPS), Integer.MAX_VALUE - 1);
    }

    /** The time since the message was first handed back. */
    Duration age() {
        return Duration.ofMillis(Math.max(0, System.currentTimeMillis() - since()));
    }

    /** How often a quorum queue has taken the message back. On a classic queue it is 0, unless the sender wrote one. */
    int returns() {
        return envelope.isRedeliver() && headers.get(DELIVERY_COUNT) instanceof Number count
                ? (int) Math.max(0, Math.min(count.longValue(), Integer.MAX_VALUE - 1))
                : 0;
    }

    /** What to call the message in a list or a log. */
    String name() {
        return Objects.requireNonNullElse(properties.getMessageId(), "(no id)");
    }

    /** In milliseconds since the epoch, or 0 for never. AMQP does not tell how much of the time had passed in the queue. */
    long expiresAt() {
        String expiration = properties.getExpiration();
        if (number(EXPIRES_AT) > 0 || expiration == null || !expiration.matches("\\d{1,15}")) {
            return number(EXPIRES_AT);
        }
        return System.currentTimeMillis() + Long.parseLong(expiration);
    }

    AMQP.BasicProperties forInbox() {
        return copy(headers, carrying(), expiresAt());
    }

    /** In the delay queue, an expiry would only end the delay early. */
    AMQP.BasicProperties forDelay() {
        Map<String, Object> counters = carrying();
        counters.putAll(Map.of(HOPS, hops() + 1, SINCE, since()));
        return copy(headers, counters, 0);
    }

    /** With the counters gone. Takes the headers with or without the note of a parked message. */
    AMQP.BasicProperties afresh(Map<String, Object> newHeaders, long expiresAt) {
        return copy(newHeaders, expiresAt == 0 ? Map.of() : Map.of(EXPIRES_AT, expiresAt), expiresAt);
    }

    private Map<String, Object> carrying() {
        Map<String, Object> counters = new HashMap<>(Map.of(EXPIRES_AT, expiresAt()));
        if (hops() > 0) {
            counters.putAll(Map.of(HOPS, hops(), SINCE, since()));
        }
        return counters;
    }

    private AMQP.BasicProperties copy(Map<String, Object> from, Map<String, Object> counters, long expiresAt) {
        Map<String, Object> copied = new HashMap<>();
        Map<String, Object> setAside = new HashMap<>();
        from.forEach((name, value) -> (ACTS_AGAIN.matcher(name).matches() ? setAside : copied).put(name, value));
        copied.keySet().removeAll(OF_ONE_DELIVERY);
        Map<String, Object> newTrail = new HashMap<>(counters);
        newTrail.putAll(
                Map.of(EXCHANGE, envelope.getExchange(), ROUTING_KEY, envelope.getRoutingKey(), HEADERS, setAside));
        if (properties.getExpiration() != null && (expiresAt != 0 || counters.containsKey(EXPIRES_AT))) {
            newTrail.put(EXPIRATION, properties.getExpiration());
        }
        copied.put(TRAIL, newTrail);
        if (properties.getUserId() != null) {
            copied.put(USER_ID, properties.getUserId());
        }
        // The broker refuses a time to live beyond ten years.
        long timeToLive = Math.min(
                Math.max(1, expiresAt - System.currentTimeMillis()),
                Duration.ofDays(3_650).toMillis());
        return properties
                .builder()
                .headers(copied)
                .userId(null)
                .expiration(expiresAt == 0 ? null : Long.toString(timeToLive))
                .build();
    }

    private long since() {
        long now = System.currentTimeMillis();
        return number(SINCE) == 0 ? now : Math.min(now, number(SINCE));
    }

    private long number(String name) {
        return trail.get(name) instanceof Number number ? Math.max(0, number.longValue()) : 0;
    }

    private Optional<String> text(String name) {
        return trail.get(name) instanceof LongString text ? Optional.of(text.toString()) : Optional.empty();
    }
}
