package io.github.camelselective.transport;

import io.github.camelselective.guard.Delivery;
import java.io.IOException;
import java.util.Collections;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import org.apache.camel.CamelContext;
import org.apache.camel.Exchange;
import org.apache.camel.Processor;
import org.apache.camel.support.DefaultExchange;
import org.jspecify.annotations.Nullable;

/** A journal, a parking place and messages that a test can make fail in ways that no real broker can be asked to. */
final class HandMadeBroker implements Journal {
    final Map<String, List<String>> journal = new ConcurrentHashMap<>();
    final List<Message> parked = new CopyOnWriteArrayList<>();
    volatile boolean journalFails;
    volatile boolean anotherReaderHidesCopies;
    volatile int roomForHeaders = Integer.MAX_VALUE;
    volatile Runnable beforeACursor = () -> {};
    private final CamelContext context;

    HandMadeBroker(CamelContext context) {
        this.context = context;
    }

    Storage storage() {
        return new Storage(this, scan -> cursor(), false);
    }

    private ParkedCursor cursor() {
        beforeACursor.run();
        boolean hidden = anotherReaderHidesCopies;
        Iterator<Message> rest = hidden ? Collections.emptyIterator() : parked.iterator();
        return new ParkedCursor() {
            @Override
            public @Nullable Parked next() {
                Message copy = rest.hasNext() ? rest.next() : null;
                return copy == null
                        ? null
                        : new Parked(new ParkedMessage(copy.id, "failed", copy.note, null), copy, true);
            }

            @Override
            public Optional<String> warning() {
                return hidden ? Optional.of("Another reader holds some copies.") : Optional.empty();
            }

            @Override
            public void close() {}
        };
    }

    @Override
    public List<String> read(String key) throws IOException {
        useJournal();
        return journal.getOrDefault(key, List.of());
    }

    @Override
    public void add(String key, String line) throws IOException {
        useJournal();
        journal.computeIfAbsent(key, absent -> new CopyOnWriteArrayList<>()).add(line);
    }

    @Override
    public void clear(String key) throws IOException {
        useJournal();
        journal.remove(key);
    }

    private void useJournal() throws IOException {
        if (journalFails) {
            throw new IOException("access denied");
        }
    }

    /** A message whose every header is its id. */
    final class Message implements Inbound {
        final String id;
        final @Nullable String key;
        final Map<String, Object> note = new HashMap<>();
        final List<String> settlements = new CopyOnWriteArrayList<>();
        int deliveries = 1;
        boolean lastDelivery;
        volatile Runnable whenFetched = () -> {};
        volatile Runnable whenSelectorReads = () -> {};

        Message(String id, @Nullable String key) {
            this.id = id;
            this.key = key;
        }

        @Override
        public Delivery delivery() {
            whenFetched.run();
            return Delivery.of(header -> {
                whenSelectorReads.run();
                return id;
            });
        }

        @Override
        public String id() {
            return id;
        }

        @Override
        public String origin() {
            return "orders";
        }

        @Override
        public int deliveries() {
            return deliveries;
        }

        @Override
        public boolean isLastDelivery() {
            return lastDelivery;
        }

        @Override
        public @Nullable String orderKey() {
            return key;
        }

        @Override
        public void run(Processor processor) throws Exception {
            Exchange exchange = new DefaultExchange(context);
            exchange.getIn().setBody(id);
            processor.process(exchange);
        }

        @Override
        public void copyTo(Place place) throws NoRoomException {
            Note written = ((Place.Parked) place).note();
            if (written.headers().size() > roomForHeaders) {
                throw new NoRoomException(roomForHeaders + " headers", null);
            }
            Message copy = new Message(id, key);
            written.writeTo(copy.note);
            parked.add(copy);
        }

        @Override
        public void acknowledge() {
            settlements.add("acknowledged");
            parked.remove(this);
        }

        @Override
        public void giveBack() {
            settlements.add("given back");
        }
    }
}
