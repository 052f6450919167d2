package io.github.camelselective.transport.memory;

import static java.util.Objects.requireNonNull;

import io.github.camelselective.transport.Inbound;
import io.github.camelselective.transport.Poller;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import org.apache.camel.Exchange;
import org.jspecify.annotations.Nullable;

/** Takes the messages that one selector has not declined. */
final class MemoryPoller implements Poller {
    /** A blocking queue can only wait for its head, which may be another consumer's message. */
    private static final long LOOK_EVERY_MILLIS = 5;

    private final StubQueues queues;
    private final String fingerprint;
    private volatile StubQueues.@Nullable Backlog backlog;
    private @Nullable Runnable hideConsumer;

    MemoryPoller(StubQueues queues, String fingerprint) {
        this.queues = queues;
        this.fingerprint = fingerprint;
    }

    @Override
    public synchronized void start() {
        backlog = queues.backlog();
        if (hideConsumer == null) {
            hideConsumer = queues.showConsumer();
        }
    }

    @Override
    public @Nullable Inbound poll(Duration patience) throws InterruptedException {
        StubQueues.Backlog from = requireNonNull(backlog);
        long start = System.nanoTime();
        while (true) {
            Exchange stored = from.take(waiting -> !Marks.of(waiting).hidesFrom(fingerprint));
            if (stored != null) {
                return new MemoryInbound(queues, from, fingerprint, stored);
            }
            if (System.nanoTime() - start >= patience.toNanos()) {
                return null;
            }
            TimeUnit.MILLISECONDS.sleep(LOOK_EVERY_MILLIS);
        }
    }

    @Override
    public synchronized void stop() {
        if (hideConsumer != null) {
            hideConsumer.run();
            hideConsumer = null;
        }
    }
}
