package io.github.camelselective.transport.rabbitmq;

import com.rabbitmq.client.GetResponse;
import io.github.camelselective.selector.UnreadableMessageException;
import io.github.camelselective.transport.Gate;
import java.util.UUID;
import java.util.concurrent.CancellationException;
import java.util.function.UnaryOperator;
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
        // A broker that is short of memory or disk takes no copy, and needs its consumers more than ever. A consumer
        // that is winding down would not fetch the copy.
        if (shared.publisher().isBlocked() || !shared.consuming().getAsBoolean()) {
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
        String token = UUID.randomUUID().toString();
        try {
            move(inbound, origin, Math.min(Math.max(1, inbound.received().attempts()), most() - 1), token);
        } catch (CancellationException e) {
            if (!shared.publisher().isBlocked()) {
                throw e;
            }
            listener.settle(inbound);
            return;
        }
        fetch(origin, copy -> {
            if (!copy.received().has(token)) {
                return copy;
            }
            inbound.continueAs(copy);
            return inbound;
        });
    }

    /** Takes what a consumer that halted has left behind. */
    synchronized void drain(String origin) throws Exception {
        fetch(origin, UnaryOperator.identity());
    }

    private void fetch(String origin, UnaryOperator<RabbitInbound> preferOriginal) throws Exception {
        Channels.use(setup.endpoint().getConnectionFactory(), channel -> {
            while (!gate.retrier().isStopping() && shared.consuming().getAsBoolean()) {
                GetResponse next = channel.basicGet(setup.attempts(origin), false);
                if (next == null) {
                    return;
                }
                Message message = new Message(
                        next.getBody(), converter.toMessageProperties(next.getProps(), next.getEnvelope(), "UTF-8"));
                int attempts = ReceivedProperties.of(message).attempts();
                RabbitInbound copy = new RabbitInbound(shared, message, channel, origin, false, attempts);
                if (!next.getEnvelope().isRedeliver()) {
                    listener.settle(preferOriginal.apply(copy));
                } else if (attempts + 1 < most()) {
                    move(copy, origin, attempts + 1, "");
                } else {
                    gate.parkAsFailed(copy);
                    copy.acknowledge();
                }
            }
        });
    }

    private void move(RabbitInbound inbound, String origin, int attempts, String token) throws Exception {
        gate.retrier().insist("record an attempt", () -> {
            inbound.copyTo(
                    setup.attempts(origin),
                    inbound.received().forAttempt(attempts, token),
                    shared.publisher()::isBlocked);
            return true;
        });
        inbound.acknowledge();
    }

    private int most() {
        return setup.source().options().getMaxDeliveries();
    }
}
