package io.github.camelselective.transport.rabbitmq;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.rabbitmq.client.AMQP;
import com.rabbitmq.client.Channel;
import com.rabbitmq.client.Delivery;
import io.github.camelselective.transport.Journal;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.springframework.amqp.rabbit.connection.ConnectionFactory;

/**
 * The journal, as one small message for each line in the queue {@code <queue>.journal}.
 *
 * <p>A reader takes every line, and closes its channel to put them back. Meanwhile no other reader can see them, so it
 * takes them as a consumer, which the broker counts, and goes on only if it is the only one.
 */
final class RabbitJournal implements Journal {
    private static final long PATIENCE_NANOS = TimeUnit.SECONDS.toNanos(5);
    private static final int LONGEST_PAUSE_MILLIS = 30;
    private static final int LARGEST_PREFETCH = 65_535;

    private final ConnectionFactory factory;
    private final Publisher publisher;
    private final String queue;

    RabbitJournal(ConnectionFactory factory, String queue, Publisher publisher) {
        this.factory = factory;
        this.publisher = publisher;
        this.queue = queue;
    }

    @Override
    public List<String> read(String key) throws Exception {
        return scan(key, false);
    }

    /** A broker that is short of memory or disk takes no line, and needs its consumers more than ever. */
    @Override
    public void add(String key, String line) throws Exception {
        if (publisher.isBlocked()) {
            throw new IOException("RabbitMQ is blocking publishers");
        }
        AMQP.BasicProperties properties = new AMQP.BasicProperties.Builder()
                .deliveryMode(2)
                .correlationId(digest(key))
                .expiration(Long.toString(LIFETIME.toMillis()))
                .build();
        publisher.publish(queue, properties, line.getBytes(UTF_8), publisher::isBlocked);
    }

    @Override
    public void clear(String key) throws Exception {
        var unused = scan(key, true);
    }

    private synchronized List<String> scan(String key, boolean remove) throws Exception {
        long deadline = System.nanoTime() + PATIENCE_NANOS;
        do {
            Channel channel = Channels.open(factory);
            try {
                List<Delivery> all = takeAll(channel);
                if (all != null) {
                    return linesOf(digest(key), all, remove ? channel : null);
                }
            } catch (IOException e) {
                if (Channels.isMissing(e)) {
                    return List.of();
                }
                throw e;
            } finally {
                Channels.close(channel);
            }
            Thread.sleep(ThreadLocalRandom.current().nextInt(LONGEST_PAUSE_MILLIS));
        } while (deadline - System.nanoTime() > 0);
        throw new IOException("Another consumer keeps reading the queue " + queue);
    }

    /** Null when another reader has got in the way. */
    private @Nullable List<Delivery> takeAll(Channel channel) throws IOException, InterruptedException {
        AMQP.Queue.DeclareOk before = channel.queueDeclarePassive(queue);
        if (before.getConsumerCount() > 0) {
            return null;
        }
        List<Delivery> all = new ArrayList<>();
        if (before.getMessageCount() == 0) {
            return all;
        }
        BlockingQueue<Delivery> arriving = new LinkedBlockingQueue<>();
        channel.basicQos(LARGEST_PREFETCH);
        channel.basicConsume(queue, false, (tag, line) -> arriving.add(line), tag -> {});
        if (channel.consumerCount(queue) > 1) {
            return null;
        }
        while (all.size() < before.getMessageCount()) {
            Delivery line = arriving.poll(1, TimeUnit.SECONDS);
            if (line == null) {
                return null;
            }
            all.add(line);
        }
        return all;
    }

    private static List<String> linesOf(String digest, List<Delivery> all, @Nullable Channel toRemoveOn)
            throws IOException {
        List<String> lines = new ArrayList<>();
        for (Delivery line : all) {
            if (digest.equals(line.getProperties().getCorrelationId())) {
                lines.add(new String(line.getBody(), UTF_8));
                if (toRemoveOn != null) {
                    toRemoveOn.basicAck(line.getEnvelope().getDeliveryTag(), false);
                }
            }
        }
        return lines;
    }

    /** A name-based UUID, since a key may be longer than a property. */
    private static String digest(String key) {
        return UUID.nameUUIDFromBytes(key.getBytes(UTF_8)).toString();
    }
}
