package io.github.camelselective.transport.rabbitmq;

import com.rabbitmq.client.AMQP;
import com.rabbitmq.client.Channel;
import java.io.IOException;
import java.util.Deque;
import java.util.Objects;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BooleanSupplier;
import org.springframework.amqp.rabbit.connection.ConnectionFactory;

/** Puts a copy into a queue, and returns only when the broker has it. Thread-safe. */
final class Publisher implements AutoCloseable {
    /** The broker confirms a message that it could not route too, so only its return tells. */
    static final class MissingQueueException extends IOException {
        private static final long serialVersionUID = 1L;

        MissingQueueException(String queue) {
            super("There is no queue " + queue);
        }
    }

    private record Link(Channel channel, AtomicBoolean returned) {}

    private static final long POLL_MILLIS = 200;

    private final ConnectionFactory factory;
    private final BooleanSupplier givingUp;
    private final Deque<Link> idle = new ConcurrentLinkedDeque<>();

    /** A broker that is short of memory blocks a connection that publishes, so this prefers Spring's separate one. */
    Publisher(ConnectionFactory factory, BooleanSupplier givingUp) {
        this.factory = Objects.requireNonNullElse(factory.getPublisherConnectionFactory(), factory);
        this.givingUp = givingUp;
    }

    void publish(String queue, AMQP.BasicProperties properties, byte[] body) throws IOException, InterruptedException {
        Link link = borrow();
        boolean answered = false;
        try {
            link.returned().set(false);
            link.channel().basicPublish("", queue, true, properties, body);
            boolean confirmed = awaitConfirm(link.channel());
            answered = true;
            if (link.returned().get()) {
                throw new MissingQueueException(queue);
            }
            if (!confirmed) {
                throw new IOException("The queue " + queue + " refused the message. Is it full?");
            }
        } finally {
            if (answered) {
                idle.push(link);
            } else {
                Channels.close(link.channel());
            }
        }
    }

    private boolean awaitConfirm(Channel channel) throws InterruptedException {
        while (true) {
            try {
                return channel.waitForConfirms(POLL_MILLIS);
            } catch (TimeoutException notYet) {
                if (givingUp.getAsBoolean()) {
                    throw new CancellationException("The consumer stopped before the broker confirmed a copy");
                }
            }
        }
    }

    private Link borrow() throws IOException {
        for (Link link = idle.poll(); link != null; link = idle.poll()) {
            if (link.channel().isOpen()) {
                return link;
            }
        }
        Link link = new Link(Channels.open(factory), new AtomicBoolean());
        link.channel().confirmSelect();
        link.channel().addReturnListener(message -> link.returned().set(true));
        return link;
    }

    @Override
    public void close() {
        for (Link link = idle.poll(); link != null; link = idle.poll()) {
            Channels.close(link.channel());
        }
    }
}
