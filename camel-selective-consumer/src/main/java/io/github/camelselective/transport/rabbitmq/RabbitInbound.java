package io.github.camelselective.transport.rabbitmq;

import static java.util.Objects.requireNonNull;

import com.rabbitmq.client.AMQP;
import com.rabbitmq.client.Channel;
import io.github.camelselective.guard.Delivery;
import io.github.camelselective.guard.Outcome;
import io.github.camelselective.transport.GateInbound;
import io.github.camelselective.transport.ParkNote;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.BooleanSupplier;
import org.apache.camel.Exchange;
import org.apache.camel.ExchangePattern;
import org.jspecify.annotations.Nullable;
import org.springframework.amqp.core.Message;

/** One RabbitMQ delivery. It is retried in place, so one of these lasts through all of its attempts. */
final class RabbitInbound implements GateInbound {
    /** What the deliveries of one consumer have in common. */
    record Shared(RabbitSetup setup, Publisher publisher, Topology topology, BooleanSupplier consuming) {}

    private static final int SHORTCUT_ONE_IN = 3;

    private final Shared shared;
    private final RabbitSetup setup;
    private final Message message;
    private final Received received;
    private Channel channel;
    private long deliveryTag;
    private boolean acknowledged;
    private boolean routeSucceeded;
    private final String origin;
    private final boolean fromInbox;
    private final RabbitView view;
    private int failedAttempts;
    private @Nullable String exception;
    private @Nullable Exchange exchange;

    RabbitInbound(
            Shared shared, Message message, Channel channel, String origin, boolean fromInbox, int failedAttempts) {
        this.shared = shared;
        this.setup = shared.setup();
        this.message = message;
        this.received = ReceivedProperties.of(message);
        this.channel = channel;
        this.deliveryTag = received.envelope().getDeliveryTag();
        this.origin = origin;
        this.fromInbox = fromInbox;
        this.failedAttempts = failedAttempts;
        this.view = new RabbitView(received, message.getBody(), setup);
    }

    Message message() {
        return message;
    }

    Received received() {
        return received;
    }

    int failedAttempts() {
        return failedAttempts;
    }

    /** Begins an attempt. */
    void carriedBy(Exchange exchange) {
        this.exchange = exchange;
    }

    @Override
    public Delivery delivery() {
        return new Delivery(
                view,
                failedAttempts,
                received.hops(),
                received.age(),
                fromInbox ? "it was handed on once already" : null);
    }

    /** Only now: a message that is meant for another consumer may be one that our converter cannot read. */
    @Override
    public void beforeAttempt() {
        Exchange current = requireNonNull(exchange);
        try {
            org.apache.camel.Message in = current.getMessage();
            in.setHeaders(setup.endpoint()
                    .getMessagePropertiesConverter()
                    .fromMessageProperties(message.getMessageProperties(), current));
            if (setup.tagKey() != null) {
                String tagHeader = setup.source().selection().tagHeader();
                in.setHeader(tagHeader, view.header(tagHeader));
            }
            // An error handler gets the bytes if they cannot be converted.
            in.setBody(message.getBody());
            in.setBody(setup.endpoint().getMessageConverter().fromMessage(message));
        } catch (RuntimeException e) {
            current.setException(e);
        }
    }

    @Override
    public void suppressReply() {
        requireNonNull(exchange).setPattern(ExchangePattern.InOnly);
    }

    @Override
    public boolean failed(Throwable cause) {
        failedAttempts++;
        exception = ParkNote.describe(cause);
        return setup.parks();
    }

    @Override
    public void move(Outcome.Move move) throws Exception {
        if (move instanceof Outcome.Park park) {
            Map<String, Object> headers = new HashMap<>(received.headers());
            ParkNote.write(headers, park, origin, setup.source().selection().rule(), exception, received.expiresAt());
            copyTo(setup.source().parkingQueue(origin, park.reason()), received.afresh(headers, 0));
        } else if (move instanceof Outcome.HandOn handOn) {
            copyTo(RabbitSetup.inbox(origin, handOn.owner()), received.forInbox());
        } else if (!tookShortcut()) {
            copyTo(RabbitSetup.delay(origin), received.forDelay());
        }
    }

    /**
     * The broker serves consumers in turn and the delay queue keeps order, so messages that go round together can meet
     * the same wrong consumers every time. Now and then one goes straight back, which shifts the turns.
     */
    private boolean tookShortcut() throws InterruptedException {
        if (received.hops() == 0
                || !channel.isOpen()
                || ThreadLocalRandom.current().nextInt(SHORTCUT_ONE_IN) > 0) {
            return false;
        }
        try {
            shared.publisher().publish(origin, received.forDelay(), message.getBody(), () -> false);
            return true;
        } catch (IOException refused) {
            // Only its consumers can make room in a full queue, so they must not wait for it.
            return false;
        }
    }

    void copyTo(String queue, AMQP.BasicProperties properties) throws Exception {
        copyTo(queue, properties, () -> false);
    }

    void copyTo(String queue, AMQP.BasicProperties properties, BooleanSupplier impatient) throws Exception {
        if (!channel.isOpen()) {
            throw new CancellationException("The channel has closed, so the broker delivers the message again");
        }
        try {
            shared.publisher().publish(queue, properties, message.getBody(), impatient);
        } catch (Publisher.MissingQueueException missing) {
            shared.topology().declareHelper(queue);
            shared.publisher().publish(queue, properties, message.getBody(), impatient);
        }
    }

    void acknowledge() throws IOException {
        channel.basicAck(deliveryTag, false);
        acknowledged = true;
    }

    /** Gives the message back to its queue, unless it has been acknowledged. */
    void giveBack() throws IOException {
        if (!acknowledged && channel.isOpen()) {
            channel.basicNack(deliveryTag, false, true);
        }
    }

    /** Goes on as the delivery of our own copy, while the route still sees the original with its validated user. */
    void continueAs(RabbitInbound copy) {
        channel = copy.channel;
        deliveryTag = copy.deliveryTag;
        failedAttempts = copy.failedAttempts;
        acknowledged = false;
    }

    boolean routeSucceeded() {
        return routeSucceeded;
    }

    @Override
    public void succeeded() {
        routeSucceeded = true;
    }

    Channel channel() {
        return channel;
    }
}
