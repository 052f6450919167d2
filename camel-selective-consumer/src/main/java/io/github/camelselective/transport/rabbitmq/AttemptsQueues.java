package io.github.camelselective.transport.rabbitmq;

import com.rabbitmq.client.Channel;
import io.github.camelselective.rules.Rule;
import io.github.camelselective.transport.Retrier;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.amqp.rabbit.connection.ConnectionFactory;

/**
 * Version 1 of the stored formats keeps redelivered messages in {@code <queue>.attempts}. This returns them to their
 * work queue for as long as that queue exists, since a replica that still uses it may stop at any time.
 */
final class AttemptsQueues {
    private static final Logger LOG = LoggerFactory.getLogger(AttemptsQueues.class);

    private final RabbitSetup setup;
    private final Publisher publisher;
    private final Retrier retrier;
    private final Set<String> workQueues = new HashSet<>();
    private boolean warned;

    AttemptsQueues(RabbitSetup setup, Publisher publisher, Retrier retrier) {
        this.setup = setup;
        this.publisher = publisher;
        this.retrier = retrier;
        if (setup.kind() != RabbitSetup.Kind.TEMPORARY) {
            setup.queues().stream()
                    .filter(queue -> RabbitSetup.isShortEnough(nameFor(queue)))
                    .forEach(workQueues::add);
        }
    }

    private String nameFor(String queue) {
        Rule rule = setup.source().selection().rule();
        return queue + ".attempts" + (rule != null && setup.isShared() ? "." + rule.name() : "");
    }

    /** What cannot be moved now stays for the next call. */
    void moveBack() throws InterruptedException {
        ConnectionFactory factory = setup.endpoint().getConnectionFactory();
        for (String queue : List.copyOf(workQueues)) {
            try {
                Optional<Long> depth = Channels.depth(factory, nameFor(queue));
                if (depth.isEmpty()) {
                    workQueues.remove(queue);
                } else if (depth.get() > 0) {
                    Channels.use(factory, channel -> moveAll(channel, queue));
                }
            } catch (InterruptedException e) {
                throw e;
            } catch (Exception e) {
                if (!warned && !retrier.isStopping()) {
                    warned = true;
                    LOG.warn("The messages in {} cannot be moved to {} yet: {}", nameFor(queue), queue, e.toString());
                }
            }
        }
    }

    private void moveAll(Channel channel, String queue) throws Exception {
        for (Taken next;
                !retrier.isStopping()
                        && !publisher.isBlocked()
                        && (next = Taken.from(channel, nameFor(queue))) != null; ) {
            // It had reached its consumer in time, so it no longer expires.
            Received received = next.received();
            publisher.publish(queue, received.afresh(received.headers(), 0), next.body(), () -> false);
            next.acknowledge();
        }
    }
}
