package io.github.camelselective.transport.kafka;

import java.time.Duration;
import java.util.HashSet;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Polls one client for no records while a record waits. The group then keeps it as a member beyond
 * {@code max.poll.interval.ms}, and can rebalance.
 */
final class KeepAlive {
    private static final Logger LOG = LoggerFactory.getLogger(KeepAlive.class);
    private static final long EVERY_NANOS = TimeUnit.MILLISECONDS.toNanos(200);

    private final Consumer<?, ?> client;
    private final Offsets offsets;
    private long dueNanos = System.nanoTime();
    private volatile boolean polling;

    KeepAlive(Consumer<?, ?> client, Offsets offsets) {
        this.client = client;
        this.offsets = offsets;
    }

    boolean isPolling() {
        return polling;
    }

    void pollIfDue() {
        if (System.nanoTime() - dueNanos < 0) {
            return;
        }
        offsets.commitIfDue();
        Set<TopicPartition> flowing = new HashSet<>(client.assignment());
        flowing.removeAll(client.paused());
        client.pause(flowing);
        polling = true;
        try {
            // A partition that is assigned during this poll is not paused.
            ConsumerRecords<?, ?> early = client.poll(Duration.ZERO);
            early.partitions()
                    .forEach(partition -> client.seek(
                            partition, early.records(partition).get(0).offset()));
        } catch (KafkaException e) {
            LOG.debug("A poll failed while a record waits. If the cause lasts, the next full poll reports it", e);
        } finally {
            polling = false;
            flowing.retainAll(client.assignment());
            client.resume(flowing);
            dueNanos = System.nanoTime() + EVERY_NANOS;
        }
    }
}
