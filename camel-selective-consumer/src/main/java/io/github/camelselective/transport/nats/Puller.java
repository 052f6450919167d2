package io.github.camelselective.transport.nats;

import io.nats.client.Dispatcher;
import io.nats.client.Message;
import io.nats.client.PullRequestOptions;
import io.nats.client.api.ConsumerConfiguration;
import java.time.Duration;

/**
 * Asks a pull consumer for messages, in batches that grow while the route keeps up.
 *
 * <p>A message that is fetched is withheld from the replicas, so a slow route takes one at a time. The
 * client's own loops have a fixed batch, and hide what they hold from the reports of progress.
 */
final class Puller {
    private static final long LARGEST_BATCH = 64;
    private static final long QUICK_MILLIS = 100;
    private static final Duration EXPIRY = Duration.ofSeconds(1);

    private final Link link;
    private final String request;
    private final String inbox;
    private final long largestBatch;
    private final long expiryMillis;
    private long batch = 1;
    private long owed;
    private long askedAt;
    private boolean careful = true;

    Puller(Link link, Dispatcher dispatcher, String stream, String consumer, ConsumerConfiguration config) {
        this.link = link;
        this.request = "$JS.API.CONSUMER.MSG.NEXT." + stream + "." + consumer;
        this.inbox = link.get().createInbox();
        this.largestBatch = config.getMaxBatch() > 0 ? Math.min(LARGEST_BATCH, config.getMaxBatch()) : LARGEST_BATCH;
        Duration most = config.getMaxExpires();
        this.expiryMillis =
                most == null || most.isZero() ? EXPIRY.toMillis() : Math.min(EXPIRY.toMillis(), most.toMillis());
        dispatcher.subscribe(inbox);
    }

    void received(Message message) {
        owed--;
        careful |= message.metaData().deliveredCount() > 1;
    }

    /** Asks again if the last request is filled or has expired. Returns the milliseconds until that is next due. */
    long pullIfDue() {
        long age = StreamConsumer.now() - askedAt;
        if (owed > 0 && age < expiryMillis) {
            return expiryMillis - age;
        }
        if (link.isUp()) {
            batch = careful ? 1 : age < QUICK_MILLIS ? Math.min(2 * batch, largestBatch) : Math.max(1, batch / 4);
            careful = false;
            owed = batch;
            askedAt = StreamConsumer.now();
            link.get()
                    .publish(
                            request,
                            inbox,
                            PullRequestOptions.builder((int) batch)
                                    .expiresIn(expiryMillis)
                                    .build()
                                    .serialize());
        }
        return expiryMillis;
    }
}
