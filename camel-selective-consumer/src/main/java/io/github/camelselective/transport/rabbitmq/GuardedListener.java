package io.github.camelselective.transport.rabbitmq;

import com.rabbitmq.client.Channel;
import io.github.camelselective.transport.Gate;
import io.github.camelselective.transport.GateInbound;
import io.github.camelselective.transport.ParkNote;
import io.github.camelselective.transport.Retrier;
import java.util.Map;
import org.apache.camel.Exchange;
import org.apache.camel.ExchangePattern;
import org.apache.camel.component.springrabbit.EndpointMessageListener;
import org.apache.camel.component.springrabbit.SpringRabbitMQConstants;
import org.apache.camel.component.springrabbit.SpringRabbitMQConsumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.amqp.core.Message;

/** Camel's listener, which makes the exchange and sends the reply, with retries and the acknowledgement around it. */
final class GuardedListener extends EndpointMessageListener {
    private static final Logger LOG = LoggerFactory.getLogger(GuardedListener.class);
    private static final String INBOUND = "CamelSelectiveInbound";

    private final RabbitInbound.Shared shared;
    private final SpringRabbitMQConsumer consumer;
    private final Retrier retrier;
    private final Map<String, String> origins;
    private final Suspects suspects;

    GuardedListener(RabbitInbound.Shared shared, SpringRabbitMQConsumer consumer, Gate gate) {
        super(consumer, shared.setup().endpoint(), consumer.getProcessor());
        this.shared = shared;
        this.consumer = consumer;
        this.retrier = gate.retrier();
        this.origins = shared.setup().consumed();
        this.suspects = new Suspects(shared, gate, this);
        shared.setup().endpoint().configureMessageListener(this);
    }

    static GateInbound inboundOf(Exchange exchange) {
        return (GateInbound) exchange.removeProperty(INBOUND);
    }

    Suspects suspects() {
        return suspects;
    }

    @Override
    public void onMessage(Message message, Channel channel) throws Exception {
        String queue = message.getMessageProperties().getConsumerQueue();
        String origin = origins.getOrDefault(queue, queue);
        RabbitInbound inbound = new RabbitInbound(shared, message, channel, origin, !origin.equals(queue), 0);
        if (!shared.setup().parks()) {
            attempt(inbound);
            return;
        }
        try {
            if (suspects.isSuspect(inbound)) {
                suspects.isolate(inbound, origin);
            } else {
                settle(inbound);
            }
        } catch (Exception e) {
            // Neither processed nor copied. On a channel that closes, the broker takes the message back by itself.
            LOG.debug("A message of {} stays unacknowledged", origin, e);
            if (channel.isOpen() && !retrier.isStopping()) {
                retrier.pauseAfter("settle a message", e);
                inbound.giveBack();
            }
        }
    }

    /** Runs the gate until the message is processed or moved, and acknowledges it. */
    void settle(RabbitInbound inbound) throws Exception {
        int most = shared.setup().source().options().getMaxDeliveries();
        while (true) {
            int failedBefore = inbound.failedAttempts();
            try {
                attempt(inbound);
                break;
            } catch (RuntimeException e) {
                if (inbound.routeSucceeded()) {
                    // Running the route again would repeat its effects, and bring the requester nothing.
                    LOG.warn("A message was processed, but its reply could not be sent", e);
                    break;
                }
                if (inbound.failedAttempts() == failedBefore
                        || retrier.isStopping()
                        || !inbound.channel().isOpen()) {
                    throw e;
                }
                LOG.warn(
                        "Attempt {} of {} at a message failed: {}",
                        inbound.failedAttempts(),
                        most,
                        ParkNote.describe(e));
                if (inbound.failedAttempts() < most) {
                    retrier.pause(shared.setup().endpoint().getRetryDelay());
                }
            }
        }
        inbound.acknowledge();
    }

    private void attempt(RabbitInbound inbound) throws Exception {
        super.onMessage(new Carrier(inbound), inbound.channel());
    }

    /** Takes the delivery through Camel's listener to {@link #createExchange}. */
    private static final class Carrier extends Message {
        private static final long serialVersionUID = 1L;
        private final transient RabbitInbound inbound;

        Carrier(RabbitInbound inbound) {
            super(inbound.message().getBody(), inbound.message().getMessageProperties());
            this.inbound = inbound;
        }
    }

    /** Leaves the headers and the body out, for a message that is not selected to cost no conversion. */
    @Override
    protected Exchange createExchange(Message message, Channel channel, @Nullable Object replyDestination) {
        Exchange exchange = consumer.createExchange(false);
        RabbitInbound inbound = ((Carrier) message).inbound;
        inbound.carriedBy(exchange);
        exchange.setProperty(INBOUND, inbound);
        exchange.setProperty(SpringRabbitMQConstants.CHANNEL, channel);
        if (replyDestination != null && !isDisableReplyTo()) {
            exchange.setPattern(ExchangePattern.InOut);
        }
        return exchange;
    }
}
