package io.github.camelselective.transport.sqs;

import io.github.camelselective.guard.Delivery;
import io.github.camelselective.guard.Outcome;
import io.github.camelselective.guard.ParkReason;
import io.github.camelselective.transport.GateInbound;
import io.github.camelselective.transport.ParkNote;
import java.time.Duration;
import java.util.Map;
import org.apache.camel.Exchange;
import org.apache.camel.component.aws2.sqs.Sqs2Constants;
import org.apache.camel.support.SynchronizationAdapter;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import software.amazon.awssdk.core.exception.SdkException;
import software.amazon.awssdk.services.sqs.SqsClient;
import software.amazon.awssdk.services.sqs.model.Message;
import software.amazon.awssdk.services.sqs.model.MessageSystemAttributeName;

/** One receipt of a message. Unless it is deleted, the message comes again after its visibility timeout. */
final class SqsInbound extends SynchronizationAdapter implements GateInbound {
    private static final Logger LOG = LoggerFactory.getLogger(SqsInbound.class);

    /** Where the message came from. */
    record Queue(SqsClient client, String url, FailedQueue failed) {}

    private final Queue queue;
    private final Message message;
    private final Published published;
    private final int receipts;
    private volatile boolean deleteWhenDone;

    private SqsInbound(Queue queue, Message message, Published published, boolean deleteAfterRead) {
        this.queue = queue;
        this.message = message;
        this.published = published;
        this.receipts = Integer.parseInt(
                message.attributes().getOrDefault(MessageSystemAttributeName.APPROXIMATE_RECEIVE_COUNT, "1"));
        this.deleteWhenDone = deleteAfterRead;
    }

    static SqsInbound of(
            Queue queue, Message message, Published published, Exchange exchange, boolean deleteAfterRead) {
        SqsInbound inbound = new SqsInbound(queue, message, published, deleteAfterRead);
        exchange.getExchangeExtension().addOnCompletion(inbound);
        return inbound;
    }

    /** The message that camel-aws2-sqs made the exchange from, or null for that of sendEmptyMessageWhenIdle. */
    @SuppressWarnings("unchecked")
    static @Nullable Message received(Exchange exchange) {
        org.apache.camel.Message in = exchange.getIn();
        String receipt = in.getHeader(Sqs2Constants.RECEIPT_HANDLE, String.class);
        return receipt == null
                ? null
                : Message.builder()
                        .receiptHandle(receipt)
                        .messageId(in.getHeader(Sqs2Constants.MESSAGE_ID, String.class))
                        .body(in.getBody(String.class))
                        .attributes(in.getHeader(Sqs2Constants.ATTRIBUTES, Map.class))
                        .messageAttributes(in.getHeader(Sqs2Constants.MESSAGE_ATTRIBUTES, Map.class))
                        .build();
    }

    @Override
    public Delivery delivery() {
        return new Delivery(published, queue.failed().isRedrive() ? 0 : receipts - 1, 0, Duration.ZERO, null);
    }

    /** The route will not see the message, so it cannot be left to the route to delete. */
    @Override
    public void suppressReply() {
        deleteWhenDone = true;
    }

    @Override
    public void move(Outcome.Move move) {
        queue.failed().park(message, (Outcome.Park) move, null);
    }

    /** Parking at once saves a visibility timeout, and lets the note name the exception. */
    @Override
    public boolean failed(Throwable cause) {
        FailedQueue failed = queue.failed();
        if (receipts < failed.attempts()) {
            return true;
        }
        if (!failed.isRedrive()) {
            try {
                String detail = "it used up maxDeliveries=" + failed.attempts();
                failed.park(message, new Outcome.Park(ParkReason.FAILED, detail), ParkNote.describe(cause));
            } catch (SdkException e) {
                LOG.warn("Could not park message {}. That is tried again when it comes back.", message.messageId(), e);
                return true;
            }
            delete();
        }
        return false;
    }

    @Override
    public void onComplete(Exchange exchange) {
        if (deleteWhenDone && !exchange.isRollbackOnly()) {
            delete();
        }
    }

    private void delete() {
        try {
            queue.client()
                    .deleteMessage(request -> request.queueUrl(queue.url()).receiptHandle(message.receiptHandle()));
        } catch (SdkException e) {
            LOG.warn("Could not delete message {}, so it will come again", message.messageId(), e);
        }
    }
}
