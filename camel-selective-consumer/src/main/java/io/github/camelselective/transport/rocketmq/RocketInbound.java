package io.github.camelselective.transport.rocketmq;

import io.github.camelselective.guard.Delivery;
import io.github.camelselective.transport.BodyOnce;
import io.github.camelselective.transport.GateInbound;
import org.apache.camel.CamelContext;
import org.apache.camel.component.rocketmq.RocketMQMessageConverter;
import org.apache.rocketmq.common.message.MessageExt;
import org.jspecify.annotations.Nullable;

/** One delivery. To a selector, its names are case-sensitive, and the tag header is the native tag. */
final class RocketInbound extends BodyOnce implements GateInbound {
    private final MessageExt message;
    private final RocketSetup setup;
    private final Listener listener;
    private Listener.Result afterFailure = Listener.Result.RETRY;

    RocketInbound(MessageExt message, RocketSetup setup, Listener listener) {
        this.message = message;
        this.setup = setup;
        this.listener = listener;
    }

    void fill(org.apache.camel.Message in) {
        in.setBody(message.getBody());
        in.setMessageId(message.getMsgId());
        message.getProperties().forEach((name, value) -> {
            if (!UserProperties.isReserved(name)
                    && !UserProperties.isCamels(name)
                    && !name.equalsIgnoreCase(setup.tagHeader())) {
                in.setHeader(name, value);
            }
        });
        RocketMQMessageConverter.populateHeadersByMessageExt(in, message);
        if (message.getTags() != null) {
            in.setHeader(setup.tagHeader(), message.getTags());
        }
    }

    @Override
    public @Nullable Object header(String name) {
        return name.equals(setup.tagHeader()) ? message.getTags() : message.getProperty(name);
    }

    @Override
    protected @Nullable Object rawBody() {
        return message.getBody();
    }

    /** It gives no count of attempts: a dead letter keeps its count, and would never enter a route that replays it. */
    @Override
    public Delivery delivery() {
        return Delivery.of(this);
    }

    @Override
    public boolean failed(Throwable cause) {
        if (isCutOff()) {
            afterFailure = Listener.Result.LEAVE;
        } else if (message.getReconsumeTimes() >= setup.source().options().getMaxDeliveries() - 1) {
            afterFailure = Listener.Result.DEAD_LETTER;
        }
        return afterFailure != Listener.Result.DEAD_LETTER;
    }

    Listener.Result afterFailure() {
        // A stop interrupts the wait for a route on another thread, and the gate has then reported nothing.
        return isCutOff() ? Listener.Result.LEAVE : afterFailure;
    }

    /** When its shutdown times out, Camel rejects the exchanges of all routes before it stops their consumers. */
    private boolean isCutOff() {
        CamelContext context = setup.source().context();
        return listener.isStopping()
                || (context.isStopping() && context.getShutdownStrategy().isForceShutdown());
    }
}
