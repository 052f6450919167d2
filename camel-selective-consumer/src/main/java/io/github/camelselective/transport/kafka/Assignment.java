package io.github.camelselective.transport.kafka;

import java.util.Collection;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Predicate;
import org.apache.kafka.common.TopicPartition;

/** The partitions that one consumer's clients hold. Thread-safe. */
final class Assignment {
    /** The number tells it from a later lease of the same partition. */
    private record Lease(Object client, TopicPartition partition, long number) {}

    private final Set<Lease> leases = ConcurrentHashMap.newKeySet();
    private final AtomicLong numbers = new AtomicLong();

    void add(Object client, Collection<TopicPartition> partitions) {
        partitions.forEach(partition -> leases.add(new Lease(client, partition, numbers.incrementAndGet())));
    }

    void remove(Object client, Collection<TopicPartition> partitions) {
        leases.removeIf(lease -> lease.client().equals(client) && partitions.contains(lease.partition()));
    }

    void removeAll(Object client) {
        leases.removeIf(lease -> lease.client().equals(client));
    }

    /**
     * Tells whether a partition has been held from now on without a break. A replay that passed over a copy during a
     * rebalance must not go on with a later one of its key.
     */
    Predicate<TopicPartition> heldFromNow() {
        Map<TopicPartition, Lease> now = new HashMap<>();
        leases.forEach(lease -> now.put(lease.partition(), lease));
        return partition -> now.containsKey(partition) && leases.contains(now.get(partition));
    }
}
