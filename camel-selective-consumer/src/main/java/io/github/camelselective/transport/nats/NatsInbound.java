package io.github.camelselective.transport.nats;

import io.github.camelselective.guard.Delivery;
import io.github.camelselective.transport.Inbound;
import io.github.camelselective.transport.Place;
import io.nats.client.Message;
import org.apache.camel.Exchange;
import org.apache.camel.Processor;
import org.apache.camel.component.nats.NatsConstants;
import org.jspecify.annotations.Nullable;

/** What is the same for a message of core NATS, of JetStream and of the parking stream: all but how it is settled. */
abstract class NatsInbound implements Inbound {
    private final SubjectConsumer consumer;
    private final Original original;
    private final @Nullable Message live;
    private final NatsView view;

    NatsInbound(SubjectConsumer consumer, Message live) {
        this(consumer, Original.of(live), live);
    }

    /** A parked copy has no live message. */
    NatsInbound(SubjectConsumer consumer, Original original, @Nullable Message live) {
        this.consumer = consumer;
        this.original = original;
        this.live = live;
        this.view = new NatsView(original, consumer.setup.pattern(), this::id);
    }

    @Override
    public abstract String id();

    @Override
    public final Delivery delivery() {
        return Delivery.of(view);
    }

    @Override
    public final String origin() {
        return consumer.origin();
    }

    @Override
    public final void run(Processor processor) throws Exception {
        Exchange exchange = consumer.createExchange(false);
        try {
            view.fill(exchange, consumer.setup.nats().getHeaderFilterStrategy());
            describe(exchange.getIn());
            processor.process(exchange);
            // A route may leave the flag set, and the client would then drop the reply.
            Thread.interrupted();
            if (!exchange.isFailed() && !exchange.isRollbackOnly()) {
                reply(exchange);
            }
        } finally {
            consumer.releaseExchange(exchange, false);
        }
    }

    /** Sets the headers that camel-nats would. */
    private void describe(org.apache.camel.Message in) {
        in.setHeader(NatsConstants.NATS_QUEUE_NAME, consumer.setup.queue());
        in.setHeader(NatsConstants.NATS_MESSAGE_TIMESTAMP, System.currentTimeMillis());
        if (live == null) {
            return;
        }
        in.setHeader(NatsConstants.NATS_REPLY_TO, live.getReplyTo());
        in.setHeader(NatsConstants.NATS_SID, live.getSID());
        if (live.isStatusMessage()) {
            in.setHeader(NatsConstants.NATS_STATUS_CODE, live.getStatus().getCode());
            in.setHeader(NatsConstants.NATS_STATUS_ERROR, live.getStatus().getMessage());
        }
    }

    /** Called with an exchange that has not failed. */
    void reply(Exchange exchange) {}

    @Override
    public final void copyTo(Place place) throws Exception {
        if (!(place instanceof Place.Parked parked)) {
            throw new IllegalArgumentException("A NATS message can only be copied to its parking stream");
        }
        consumer.parking.park(original, parked.note());
    }
}
