package io.github.camelselective.transport.jms;

import io.github.camelselective.guard.ParkReason;
import io.github.camelselective.transport.ParkNote;
import io.github.camelselective.transport.ParkedMessage;
import io.github.camelselective.transport.ParkedQuery;
import io.github.camelselective.transport.ParkingLot;
import io.github.camelselective.transport.SetupException;
import jakarta.jms.Connection;
import jakarta.jms.Destination;
import jakarta.jms.JMSException;
import jakarta.jms.Message;
import jakarta.jms.MessageConsumer;
import jakarta.jms.Queue;
import jakarta.jms.QueueBrowser;
import jakarta.jms.Session;
import java.util.ArrayList;
import java.util.Enumeration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/** The parking queues of one JMS queue or subscription. */
final class JmsParkingLot implements ParkingLot {
    private static final int BATCH = 100;
    private static final long IDLE_MILLIS = 1_000;
    private static final int CLASSIC_BROWSE_LIMIT = 400;

    private final JmsSetup setup;

    JmsParkingLot(JmsSetup setup) {
        if (setup.kind() == JmsSetup.Kind.TRANSIENT) {
            throw new SetupException(
                    "Nothing is parked from " + setup.source().wrapped() + ".",
                    "Name a queue, or a durable or shared subscription.");
        }
        this.setup = setup;
    }

    @Override
    public List<String> list(ParkedQuery query, Consumer<ParkedMessage> each) throws JMSException {
        List<String> warnings = new ArrayList<>();
        long shown = 0;
        try (Connection connection = setup.connect();
                Session session = connection.createSession(false, Session.CLIENT_ACKNOWLEDGE)) {
            connection.start();
            for (String queue : query.queues(setup.source(), setup.origin())) {
                long seen = 0;
                try (QueueBrowser browser = session.createBrowser((Queue) setup.queue(session, queue))) {
                    for (Enumeration<?> all = browser.getEnumeration();
                            shown < query.limit() && all.hasMoreElements();
                            seen++) {
                        if (all.nextElement() instanceof Message message && wants(query, message)) {
                            each.accept(describe(message, queue, JmsView.plainBody(message)));
                            shown++;
                        }
                    }
                }
                if (seen >= CLASSIC_BROWSE_LIMIT && shown < query.limit() && Probe.isClassic(connection)) {
                    warnings.add("ActiveMQ Classic shows at most maxBrowsePageSize messages (400 by default), so "
                            + queue + " may hold more. Replay is not limited.");
                }
            }
        }
        return warnings;
    }

    @Override
    public Replayed replay(ParkedQuery query, boolean includeExpired, LongConsumer progress) throws JMSException {
        if (setup.kind() == JmsSetup.Kind.SUBSCRIPTION) {
            throw new SetupException(
                    "JMS cannot send to one subscription, and the topic would give these messages to every subscriber.",
                    "Consume " + setup.parkingQueue(ParkReason.FAILED) + " with a route instead.");
        }
        Replay replay = new Replay(query, includeExpired, progress);
        try (Connection connection = setup.connect();
                Session pooled = connection.createSession(true, Session.SESSION_TRANSACTED)) {
            connection.start();
            for (String queue : query.queues(setup.source(), setup.origin())) {
                replay.drain(SideSessions.uncached(pooled), queue);
            }
        }
        return new Replayed(replay.replayed, replay.expired);
    }

    private boolean wants(ParkedQuery query, Message message) {
        return query.wants(new JmsView(message, setup.keyFormat()), setup.origin());
    }

    private ParkedMessage describe(Message message, String queue, @Nullable Object body) throws JMSException {
        Map<String, Object> headers = new LinkedHashMap<>();
        Original.propertiesOf(message).forEach((name, value) -> {
            if (!Marks.isMark(name) && !name.matches("_+AMQ_.*")) {
                headers.put(setup.keyFormat().decodeKey(name), value);
            }
        });
        return new ParkedMessage(String.valueOf(Marks.originalId(message)), queue, headers, body);
    }

    private final class Replay {
        private final ParkedQuery query;
        private final boolean includeExpired;
        private final LongConsumer progress;

        /** Leaves out what is parked again meanwhile, and what this replay puts back. */
        private final long startedAt = System.currentTimeMillis();

        private long replayed;
        private long expired;

        Replay(ParkedQuery query, boolean includeExpired, LongConsumer progress) {
            this.query = query;
            this.includeExpired = includeExpired;
            this.progress = progress;
        }

        /** A message that stays goes to the end of its queue: left at the head, 200 of them would hide the rest on Classic. */
        void drain(Session session, String queue) throws JMSException {
            try (MessageConsumer consumer =
                    session.createConsumer(setup.queue(session, queue), "JMSTimestamp < " + startedAt)) {
                for (boolean more = true; more; ) {
                    Destination work = setup.queue(session, setup.destination());
                    Destination parking = setup.queue(session, queue);
                    for (int i = 0; more && i < BATCH; i++) {
                        Message message = replayed < query.limit() ? consumer.receive(IDLE_MILLIS) : null;
                        more = message != null;
                        if (message != null) {
                            pass(session, message, work, parking);
                        }
                    }
                    session.commit();
                    progress.accept(replayed);
                }
            }
        }

        private void pass(Session session, Message message, Destination work, Destination parking) throws JMSException {
            ParkedMessage parked = describe(message, "", null);
            boolean wanted = wants(query, message);
            boolean hasExpired = parked.isExpired();
            Original original = new Original(message);
            Map<String, Object> properties = original.properties(false);
            if (wanted && (includeExpired || !hasExpired)) {
                properties.keySet().removeAll(ParkNote.NAMES);
                original.send(session, work, properties, hasExpired ? 0 : parked.expiry());
                replayed++;
            } else {
                original.send(session, parking, properties, original.expiry());
                expired += wanted ? 1 : 0;
            }
        }
    }
}
