package io.github.camelselective.transport.memory;

import io.github.camelselective.guard.Delivery;
import io.github.camelselective.transport.Inbound;
import io.github.camelselective.transport.Note;
import io.github.camelselective.transport.ParkedCursor;
import io.github.camelselective.transport.ParkedMessage;
import io.github.camelselective.transport.Place;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import org.apache.camel.Exchange;
import org.apache.camel.Message;
import org.apache.camel.Processor;
import org.jspecify.annotations.Nullable;

/** Goes through a parking queue in place. The message in hand is marked, so that no other cursor takes it too. */
final class MemoryCursor implements ParkedCursor {
    private static final String IN_HAND = "CamelSelectiveInHand";

    private final StubQueues queues;
    private final String name;
    private final BlockingQueue<Exchange> queue;
    private final Iterator<Exchange> rest;
    private final boolean toTake;
    private @Nullable Exchange inHand;

    MemoryCursor(StubQueues queues, Scan scan) {
        this.queues = queues;
        this.name = queues.parkingName(scan.reason());
        this.queue = queues.queue(name);
        this.rest = List.copyOf(queue).iterator();
        this.toTake = scan.toTake();
    }

    @Override
    public @Nullable Parked next() {
        close();
        while (rest.hasNext()) {
            Exchange stored = rest.next();
            if (!toTake || take(stored)) {
                Message message = stored.getMessage();
                Inbound copy = new Copy(stored, new Original(queues.endpoint(), message, Note.NAMES));
                return new Parked(
                        new ParkedMessage(
                                message.getMessageId(),
                                name,
                                new LinkedHashMap<>(message.getHeaders()),
                                message.getBody()),
                        copy,
                        true);
            }
        }
        return null;
    }

    private boolean take(Exchange stored) {
        synchronized (queue) {
            if (stored.getProperty(IN_HAND) != null || !queue.contains(stored)) {
                return false;
            }
            stored.setProperty(IN_HAND, true);
            inHand = stored;
            return true;
        }
    }

    @Override
    public void close() {
        synchronized (queue) {
            if (inHand != null) {
                inHand.removeProperty(IN_HAND);
                inHand = null;
            }
        }
    }

    private final class Copy implements Inbound {
        private final Exchange stored;
        private final Original original;

        Copy(Exchange stored, Original original) {
            this.stored = stored;
            this.original = original;
        }

        @Override
        public Delivery delivery() {
            return Delivery.of(original);
        }

        @Override
        public String id() {
            return stored.getExchangeId();
        }

        @Override
        public String origin() {
            return queues.name();
        }

        @Override
        public void run(Processor processor) throws Exception {
            processor.process(original.toExchange());
        }

        @Override
        public void copyTo(Place place) {
            if (place instanceof Place.Parked parked) {
                MemoryInbound.park(queues, original, parked.note());
            } else {
                queues.backlog().addAtTheEnd(original.toExchange());
            }
        }

        @Override
        public void acknowledge() {
            queue.remove(stored);
        }

        @Override
        public void giveBack() {
            // It has never left its queue.
        }
    }
}
