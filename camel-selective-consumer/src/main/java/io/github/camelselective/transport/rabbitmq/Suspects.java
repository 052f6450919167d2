package io.github.camelselective.transport.rabbitmq;

import com.rabbitmq.client.Channel;
import com.rabbitmq.client.GetResponse;
import io.github.camelselective.selector.UnreadableMessageException;
import io.github.camelselective.transport.Gate;
import org.springframework.amqp.core.Message;

/**
 * Bounds how often a message that halts the JVM is handled, without blaming those that were prefetched behind it.
 *
 * <p>After a halt they all come back marked as redelivered. Each such message moves to the attempts queue and is fetched
 * from there at once, alone, so order is kept. One that comes back from that queue was really in a route.
 */
final class Suspects {
    private final RabbitInbound.Shared shared;
    private final RabbitSetup setup;
    private final Gate gate;
    private final GuardedListener listener;
    private final ReceivedProperties converter = new ReceivedProperties();

    Suspects(RabbitInbound.Shared shared, Gate gate, GuardedListener listener) {
        this.shared = shared;
        this.setup = shared.setup();
        this.gate = gate;
        this.listener = listener;
    }

    boolean isSuspect(RabbitInbound inbound) {
        if (!inbound.received().envelope().isRedeliver() && inbound.received().attempts() == 0) {
            return false;
        }
        try {
            return setup.source()
                    .selection()
                    .selector()
                    .matches(inbound.delivery().message());
        } catch (UnreadableMessageException unreadable) {
            return false;
        }
    }

    /** Whatever its counter says, which anyone could have written, the message gets at least one attempt. */
    synchronized void isolate(RabbitInbound inbound, String origin) throws Exception {
        int attempts = Math.min(Math.max(1, inbound.received().attempts()), most() - 1);
        move(inbound, origin, attempts);
        drain(origin);
    }

    /** Also takes what a consumer that halted has left behind. */
    synchronized void drain(String origin) throws Exception {
        Channels.use(setup.endpoint().getConnectionFactory(), channel -> {
            while (!gate.persistence().isStopping()) {
                GetResponse next = channel.basicGet(RabbitSetup.attempts(origin), false);
                if (next == null) {
                    return;
                }
                handle(next, channel, origin);
            }
        });
    }

    private void handle(GetResponse fetched, Channel channel, String origin) throws Exception {
        Message message = new Message(
                fetched.getBody(), converter.toMessageProperties(fetched.getProps(), fetched.getEnvelope(), "UTF-8"));
        int attempts = ReceivedProperties.of(message).attempts();
        RabbitInbound inbound = new RabbitInbound(shared, message, channel, origin, false, attempts);
        if (!fetched.getEnvelope().isRedeliver()) {
            listener.settle(inbound);
        } else if (attempts + 1 < most()) {
            move(inbound, origin, attempts + 1);
        } else {
            gate.parkAsFailed(inbound);
            inbound.acknowledge();
        }
    }

    private void move(RabbitInbound inbound, String origin, int attempts) throws Exception {
        gate.persistence().insist("record an attempt", () -> {
            inbound.copyTo(RabbitSetup.attempts(origin), inbound.received().forAttempt(attempts));
            return true;
        });
        inbound.acknowledge();
    }

    private int most() {
        return setup.source().options().getMaxDeliveries();
    }
}
