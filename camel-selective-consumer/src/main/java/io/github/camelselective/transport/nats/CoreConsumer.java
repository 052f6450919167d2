package io.github.camelselective.transport.nats;

import io.github.camelselective.guard.Delivery;
import io.github.camelselective.transport.Gate;
import io.github.camelselective.transport.GateInbound;
import io.nats.client.Dispatcher;
import io.nats.client.Message;
import io.nats.client.NUID;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.camel.ShutdownRunningTask;
import org.apache.camel.spi.ShutdownAware;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Core NATS: a subscription for each subject, and at most one delivery of each message. */
final class CoreConsumer extends SubjectConsumer implements ShutdownAware {
    /** As much as the NATS client lets wait for a slow subscriber. */
    private static final long MOST_BYTES = 64L << 20;

    private static final int BYTES_OF_AN_EMPTY_MESSAGE = 128;
    private static final long UNHEALTHY_NANOS = TimeUnit.MINUTES.toNanos(1);
    private static final long LOG_EVERY_NANOS = TimeUnit.SECONDS.toNanos(10);
    private static final Logger LOG = LoggerFactory.getLogger(CoreConsumer.class);

    private final List<Subject> subjects;
    private final AtomicLong bytes = new AtomicLong();
    private final AtomicLong dropped = new AtomicLong();
    private volatile long droppedAt;
    private volatile long loggedAt;

    CoreConsumer(NatsSetup setup, Link link, Gate gate, List<Subject> subjects) {
        super(setup, link, gate);
        this.subjects = subjects;
    }

    @Override
    void subscribe(Dispatcher dispatcher) {
        // The server gives a message to one subscription of a queue group, whichever of its subjects match.
        String queue = setup.queue() == null && overlap() ? "selective-" + NUID.nextGlobal() : setup.queue();
        for (Subject subject : subjects) {
            if (queue == null) {
                dispatcher.subscribe(subject.toString());
            } else {
                dispatcher.subscribe(subject.toString(), queue);
            }
        }
    }

    private boolean overlap() {
        return subjects.stream()
                .anyMatch(one -> subjects.stream().anyMatch(other -> one.overlaps(other) && !one.equals(other)));
    }

    @Override
    void arrive(Message message) {
        if (bytes.get() < MOST_BYTES) {
            bytes.addAndGet(size(message));
            waiting.add(Optional.of(message));
            return;
        }
        long now = System.nanoTime();
        droppedAt = now;
        if (dropped.incrementAndGet() == 1 || now - loggedAt > LOG_EVERY_NANOS) {
            loggedAt = now;
            LOG.warn("In {}: {}", setup.source().wrapped(), drops());
        }
    }

    private static long size(Message message) {
        return BYTES_OF_AN_EMPTY_MESSAGE + message.consumeByteCount();
    }

    private String drops() {
        return "The route is too slow, and " + dropped
                + " messages were dropped so far. Use a queue group or JetStream.";
    }

    @Override
    Optional<String> trouble() {
        return dropped.get() > 0 && System.nanoTime() - droppedAt < UNHEALTHY_NANOS
                ? Optional.of(drops())
                : Optional.empty();
    }

    @Override
    void handle(Message message) throws Exception {
        bytes.addAndGet(-size(message));
        NatsView view = new NatsView(message, setup.pattern());
        var inbound = new GateInbound() {
            boolean answers = message.getReplyTo() != null && !setup.nats().isReplyToDisabled();

            @Override
            public Delivery delivery() {
                return Delivery.of(view);
            }

            @Override
            public void suppressReply() {
                answers = false;
            }
        };
        admit(view, inbound, exchange -> {
            byte[] reply = inbound.answers && !exchange.isFailed() && !exchange.isRollbackOnly()
                    ? exchange.getMessage().getBody(byte[].class)
                    : null;
            if (reply != null) {
                link.get().publish(message.getReplyTo(), reply);
            }
        });
    }

    @Override
    protected void doSuspend() throws Exception {
        unsubscribe();
    }

    @Override
    protected void doResume() throws Exception {
        listen();
    }

    /** Has Camel keep the other routes up until what has arrived is done. */
    @Override
    public int getPendingExchangesSize() {
        return waiting.size();
    }

    @Override
    public boolean deferShutdown(ShutdownRunningTask task) {
        return false;
    }

    @Override
    public void prepareShutdown(boolean suspendOnly, boolean forced) {}

    @Override
    long idle() {
        return Long.MAX_VALUE;
    }

    @Override
    void finish(List<Message> left) {
        bytes.set(0);
        long lost = dropped.getAndSet(0) + left.size();
        if (lost > 0) {
            LOG.warn(
                    "The consumer of {} has stopped. It dropped {} messages in all.",
                    setup.source().wrapped(),
                    lost);
        }
    }
}
