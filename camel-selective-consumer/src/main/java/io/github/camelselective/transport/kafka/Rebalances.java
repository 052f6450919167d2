package io.github.camelselective.transport.kafka;

import io.github.camelselective.transport.Pipeline;
import java.util.Collection;
import org.apache.kafka.clients.consumer.ConsumerRebalanceListener;
import org.apache.kafka.common.TopicPartition;

/** Takes up a partition when the client gets it, and settles its offset when the client lets go. */
record Rebalances(ConsumerRebalanceListener camels, Offsets offsets, Assignment assignment, Pipeline pipeline)
        implements ConsumerRebalanceListener {
    @Override
    public void onPartitionsAssigned(Collection<TopicPartition> partitions) {
        try {
            camels.onPartitionsAssigned(partitions);
        } finally {
            if (!partitions.isEmpty()) {
                offsets.readMarks(partitions);
                assignment.add(offsets, partitions);
                pipeline.reassigned();
            }
        }
    }

    /** Ours comes last, because camel-kafka's commit knows nothing of the records skipped since. */
    @Override
    public void onPartitionsRevoked(Collection<TopicPartition> partitions) {
        assignment.remove(offsets, partitions);
        try {
            camels.onPartitionsRevoked(partitions);
        } finally {
            offsets.release(partitions);
            offsets.forget(partitions);
        }
    }

    @Override
    public void onPartitionsLost(Collection<TopicPartition> partitions) {
        assignment.remove(offsets, partitions);
        offsets.forget(partitions);
        camels.onPartitionsLost(partitions);
    }
}
