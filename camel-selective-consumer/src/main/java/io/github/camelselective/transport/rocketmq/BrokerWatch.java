package io.github.camelselective.transport.rocketmq;

import io.github.camelselective.transport.Note;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Asks whether a broker still answers. The client only writes a failed pull to its own log, and tries again. */
final class BrokerWatch implements Runnable {
    static final long EVERY_SECONDS = 5;

    private final GroupClient client;
    private final SideTopic topic;
    private volatile @Nullable String trouble;

    /** Takes any topic, since a broker also answers for one that does not exist. */
    BrokerWatch(GroupClient client, SideTopic topic) {
        this.client = client;
        this.topic = topic;
    }

    @Override
    public void run() {
        String found = null;
        for (String broker : client.brokers()) {
            try {
                topic.end(broker);
                trouble = null;
                return;
            } catch (InterruptedException stopping) {
                Thread.currentThread().interrupt();
                return;
            } catch (Exception e) {
                found = "No broker of the topic answers, so check that they run and can be reached: "
                        + Note.describe(e);
            }
        }
        trouble = found;
    }

    Optional<String> trouble() {
        return Optional.ofNullable(trouble);
    }
}
