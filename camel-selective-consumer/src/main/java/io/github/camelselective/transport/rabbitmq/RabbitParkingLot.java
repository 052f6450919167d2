package io.github.camelselective.transport.rabbitmq;

import com.rabbitmq.client.Channel;
import com.rabbitmq.client.GetResponse;
import io.github.camelselective.selector.eval.Values;
import io.github.camelselective.transport.ParkNote;
import io.github.camelselective.transport.ParkedMessage;
import io.github.camelselective.transport.ParkedQuery;
import io.github.camelselective.transport.ParkingLot;
import io.github.camelselective.transport.SetupException;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;
import org.springframework.amqp.rabbit.connection.ConnectionFactory;

/**
 * The parking queues of a RabbitMQ consumer. AMQP cannot browse, so this fetches each message and acknowledges only
 * what it has replayed. The rest go back when its channel closes.
 */
final class RabbitParkingLot implements ParkingLot {
    private static final int PROGRESS_EVERY = 100;

    @FunctionalInterface
    private interface Visitor {
        /** Returns whether the message counts toward the limit. */
        boolean visit(Found found) throws Exception;
    }

    private record Found(
            ParkedMessage parked, Received received, GetResponse message, String origin, Channel channel) {}

    private final RabbitSetup setup;
    private final ConnectionFactory factory;

    RabbitParkingLot(RabbitSetup setup) {
        if (!setup.parks()) {
            throw new SetupException(
                    "Nothing is parked from " + setup.source().wrapped() + ".",
                    "Name the queue with queues= or ownQueue=.");
        }
        this.setup = setup;
        this.factory = setup.endpoint().getConnectionFactory();
    }

    @Override
    public List<String> list(ParkedQuery query, Consumer<ParkedMessage> each) throws Exception {
        visit(query, found -> {
            each.accept(found.parked());
            return true;
        });
        return List.of();
    }

    @Override
    public Replayed replay(ParkedQuery query, boolean includeExpired, LongConsumer progress) throws Exception {
        AtomicLong replayed = new AtomicLong();
        AtomicLong expired = new AtomicLong();
        try (Publisher publisher = new Publisher(factory, () -> false)) {
            visit(query, found -> {
                boolean hasExpired = found.parked().isExpired();
                if (hasExpired && !includeExpired) {
                    expired.incrementAndGet();
                    return false;
                }
                Map<String, Object> headers = new HashMap<>(found.received().headers());
                headers.keySet().removeAll(ParkNote.NAMES);
                publisher.publish(
                        found.origin(),
                        found.received()
                                .afresh(headers, hasExpired ? 0 : found.parked().expiry()),
                        found.message().getBody(),
                        () -> false);
                found.channel().basicAck(found.received().envelope().getDeliveryTag(), false);
                if (replayed.incrementAndGet() % PROGRESS_EVERY == 0) {
                    progress.accept(replayed.get());
                }
                return true;
            });
        }
        progress.accept(replayed.get());
        return new Replayed(replayed.get(), expired.get());
    }

    private void visit(ParkedQuery query, Visitor visitor) throws Exception {
        Set<String> queues = new LinkedHashSet<>();
        setup.queues().forEach(origin -> queues.addAll(query.queues(setup.source(), origin)));
        Map<String, Long> depths = new LinkedHashMap<>();
        AtomicLong left = new AtomicLong(query.limit());
        try {
            // Counting first leaves out whatever is parked meanwhile, so a replay ends.
            for (String queue : queues) {
                if (Channels.exists(factory, queue)) {
                    Channels.use(factory, channel -> depths.put(queue, channel.messageCount(queue)));
                }
            }
            for (Map.Entry<String, Long> queue : depths.entrySet()) {
                Channels.use(factory, channel -> {
                    for (long i = 0; i < queue.getValue() && left.get() > 0; i++) {
                        GetResponse next = channel.basicGet(queue.getKey(), false);
                        if (next == null) {
                            return;
                        }
                        Found found = wanted(query, next, queue.getKey(), channel);
                        if (found != null && visitor.visit(found)) {
                            left.decrementAndGet();
                        }
                    }
                });
            }
        } catch (Exception e) {
            throw Topology.explain(e);
        }
    }

    private @Nullable Found wanted(ParkedQuery query, GetResponse message, String queue, Channel channel) {
        Received received = new Received(message.getEnvelope(), message.getProps());
        RabbitView view = new RabbitView(received, message.getBody(), setup);
        String origin = setup.queues().stream()
                .filter(each -> query.wants(view, each))
                .findFirst()
                .orElse(null);
        if (origin == null) {
            return null;
        }
        Map<String, Object> headers = new TreeMap<>();
        received.headers().forEach((name, value) -> {
            Object plain = RabbitView.plain(value);
            if (plain != null && !Received.OF_ONE_DELIVERY.contains(name)) {
                headers.put(name, plain instanceof Map || plain instanceof List ? plain.toString() : plain);
            }
        });
        String text = Values.text(message.getBody());
        String id = Objects.requireNonNullElse(message.getProps().getMessageId(), "(no id)");
        return new Found(
                new ParkedMessage(id, queue, headers, text == null ? message.getBody() : text),
                received,
                message,
                origin,
                channel);
    }
}
