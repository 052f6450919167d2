package io.github.camelselective.transport.nats;

import io.github.camelselective.guard.Delivery;
import io.github.camelselective.guard.Outcome;
import io.github.camelselective.guard.ParkReason;
import io.github.camelselective.transport.Gate;
import io.github.camelselective.transport.GateInbound;
import io.github.camelselective.transport.ParkNote;
import io.nats.client.JetStreamApiException;
import io.nats.client.JetStreamManagement;
import io.nats.client.Message;
import io.nats.client.api.StreamConfiguration;
import io.nats.client.impl.Headers;
import java.io.IOException;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.CancellationException;
import org.apache.camel.Exchange;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One JetStream delivery: counts its attempts as the server does, and parks it after the last. */
final class StreamDelivery implements GateInbound {
    /** The server also counts a delivery that a stop or a crash cut short, perhaps before the route saw it. */
    static final int SPARE_DELIVERIES = 1;

    private static final Logger LOG = LoggerFactory.getLogger(StreamDelivery.class);

    private final SubjectConsumer consumer;
    private final NatsSetup setup;
    private final Gate gate;
    private final Message message;
    private final NatsView view;
    private boolean triedToPark;
    private boolean done;

    StreamDelivery(SubjectConsumer consumer, Gate gate, Message message, NatsView view) {
        this.consumer = consumer;
        this.setup = consumer.setup;
        this.gate = gate;
        this.message = message;
        this.view = view;
    }

    @Override
    public Delivery delivery() {
        long earlier = Math.max(0, message.metaData().deliveredCount() - 1 - SPARE_DELIVERIES);
        return new Delivery(view, (int) Math.min(earlier, Integer.MAX_VALUE), 0, Duration.ZERO, null);
    }

    @Override
    public boolean failed(Throwable cause) {
        int most = setup.source().options().getMaxDeliveries();
        if (message.metaData().deliveredCount() < most) {
            return true;
        }
        Outcome.Park park = new Outcome.Park(ParkReason.FAILED, "it used up maxDeliveries=" + most);
        try {
            gate.retrier().insist("park a message", () -> {
                park(park, ParkNote.describe(cause));
                return true;
            });
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        } catch (CancellationException e) {
            LOG.debug("The consumer stopped before it could park a message, which will come again", e);
        }
        return !done;
    }

    @Override
    public void move(Outcome.Move move) throws Exception {
        park((Outcome.Park) move, null);
    }

    void ended(Exchange exchange) {
        done |= !exchange.isFailed() && !exchange.isRollbackOnly();
    }

    /** Whether it may be acknowledged. */
    boolean isDone() {
        return done;
    }

    private void park(Outcome.Park park, @Nullable String exception) throws IOException, JetStreamApiException {
        if (triedToPark && consumer.isClosing()) {
            throw new CancellationException("The consumer stopped");
        }
        triedToPark = true;
        JetStreamManagement streams = consumer.link.get().jetStreamManagement();
        // The server takes a token such as a*b from a publisher, but the client would never send it.
        String subject = setup.failedPrefix() + "."
                + NatsView.subjectOf(message).replace("*", "%2A").replace(">", "%3E");
        String all = setup.failedSubjects().toString();
        if (setup.source().options().getFailedQueue() == null
                && streams.getStreamNames(all).isEmpty()) {
            streams.addStream(StreamConfiguration.builder()
                    .name(setup.stream() + "_failed")
                    .subjects(all)
                    .replicas(streams.getStreamInfo(setup.stream())
                            .getConfiguration()
                            .getReplicas())
                    .build());
        }
        String stream = streams.jetStream()
                .publish(subject, noted(park, exception), message.getData())
                .getStream();
        done = true;
        LOG.warn(
                "Message {} of the stream {} is parked in {}: {}",
                message.metaData().streamSequence(),
                setup.stream(),
                stream,
                park.detail());
    }

    private Headers noted(Outcome.Park park, @Nullable String exception) {
        Headers headers = new Headers();
        if (message.hasHeaders()) {
            message.getHeaders().forEach((name, values) -> {
                // Nats-Msg-Id, Nats-Expected-Stream and the like would have the server drop or refuse the copy.
                if (!ParkNote.NAMES.contains(name)) {
                    headers.add(name.startsWith("Nats-") ? "selective" + name : name, values);
                }
            });
        }
        Map<String, Object> note = new HashMap<>();
        String origin = setup.stream() + "/" + message.metaData().getConsumer();
        ParkNote.write(note, park, origin, setup.source().selection().rule(), exception, 0);
        Headers noted = new Headers(headers);
        // The client sends only ASCII in a header.
        note.forEach((name, value) -> noted.put(name, value.toString().replaceAll("[^ -~]", "?")));
        // A copy that is too large for the server would hold up the consumer for ever.
        long room = consumer.link.get().getMaxPayload() - message.getData().length;
        return noted.serializedLength() <= room ? noted : headers;
    }
}
