package io.github.camelselective.transport.sqs;

import static software.amazon.awssdk.services.sqs.model.QueueAttributeName.APPROXIMATE_NUMBER_OF_MESSAGES;
import static software.amazon.awssdk.services.sqs.model.QueueAttributeName.APPROXIMATE_NUMBER_OF_MESSAGES_NOT_VISIBLE;

import io.github.camelselective.transport.ParkedCursor;
import io.github.camelselective.transport.ParkedMessage;
import io.github.camelselective.transport.SelectiveConstants;
import io.github.camelselective.transport.sqs.Receipts.Receipt;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CancellationException;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.services.sqs.model.Message;
import software.amazon.awssdk.services.sqs.model.MessageSystemAttributeName;
import software.amazon.awssdk.services.sqs.model.QueueAttributeName;
import software.amazon.awssdk.services.sqs.model.QueueDoesNotExistException;
import software.amazon.awssdk.services.sqs.model.SqsException;

/**
 * Goes through what is {@link KeptInFlight kept in flight}, and then through the parking queue. SQS cannot browse, so
 * the cursor receives each copy, and keeps those that stay invisible until it closes.
 *
 * <p>A FIFO queue shows no more of a group while some of it is in flight. When copies that the scan leaves out cover
 * others in that way, they are sent to the end of their group.
 */
final class SqsCursor implements ParkedCursor {
    /** Short, so that what a crashed consumer held comes back soon. */
    private static final int VISIBILITY_SECONDS = 10;

    /** How long to wait for copies that someone else holds. */
    private static final Duration PATIENCE = Duration.ofSeconds(VISIBILITY_SECONDS + 2);

    /** A receive that does not wait asks only some of SQS's servers. */
    private static final int WAIT_SECONDS = 1;

    private static final Comparator<Message> OLDEST_FIRST = Comparator.comparingLong(
            copy -> Long.parseLong(copy.attributes().getOrDefault(MessageSystemAttributeName.SENT_TIMESTAMP, "0")));

    private final SqsReceiver receiver;
    private final SqsQueue queue;
    private final Scan scan;
    private final Deque<Parked> ready = new ArrayDeque<>();
    private final List<Receipt> shown = new ArrayList<>();
    private final List<Receipt> leftOut = new ArrayList<>();

    /** The ids of the copies that were shown, or that this cursor sent. */
    private final Set<String> done = new HashSet<>();

    private boolean sendsToTheEnd;
    private boolean ended;
    private @Nullable Long waitingSince;
    private @Nullable String warning;

    SqsCursor(SqsReceiver receiver, SqsQueue queue, Scan scan) {
        this.receiver = receiver;
        this.queue = queue;
        this.scan = scan;
        for (KeptInFlight.Kept kept : queue.kept().all()) {
            Map<String, Object> headers = ParkedCopy.headers(kept.message());
            kept.note().writeTo(headers);
            show(kept.message(), kept.receipt(), headers, false);
        }
        // The route could not delete a copy, whose receipt is of another queue.
        this.ended = scan.toTake() && !receiver.exchanges().deletesAfterRead();
    }

    @Override
    public @Nullable Parked next() throws InterruptedException {
        while (ready.isEmpty() && !ended) {
            if (receiver.pipeline().retrier().isStopping()) {
                throw new CancellationException("The consumer stopped");
            }
            try {
                String url = queue.failed().find();
                ended = url == null || !(receive(url) || mayShowMore(url));
            } catch (QueueDoesNotExistException missing) {
                ended = true;
            } catch (SqsException e) {
                if (!FailedQueue.isDenied(e)) {
                    throw e;
                }
                warning = "Reading " + queue.failed().name() + " is denied.";
                receiver.warnOnce(
                        "sqs:ReceiveMessage or sqs:GetQueueAttributes", "copies that an outage set aside stay there");
                ended = true;
            }
        }
        return ready.poll();
    }

    /** Returns whether SQS had anything. */
    private boolean receive(String url) throws InterruptedException {
        List<Message> batch =
                new ArrayList<>(queue.receive(url, Receipts.MOST_PER_REQUEST, VISIBILITY_SECONDS, WAIT_SECONDS));
        if (!queue.failed().isFifo()) {
            batch.sort(OLDEST_FIRST);
        }
        Map<Receipt, Message> moves = new LinkedHashMap<>();
        for (Message copy : batch) {
            Receipt receipt = queue.receipts().hold(url, copy, VISIBILITY_SECONDS);
            Map<String, Object> headers = ParkedCopy.headers(copy);
            boolean isNew = !done.contains(copy.messageId());
            if (isNew && isWanted(headers)) {
                done.add(copy.messageId());
                shown.add(receipt);
                show(copy, receipt, headers, true);
                continue;
            }
            receipt.markIdle();
            leftOut.add(receipt);
            if (isNew && sendsToTheEnd) {
                moves.put(receipt, copy);
            }
        }
        for (Map.Entry<Receipt, Message> move : moves.entrySet()) {
            done.add(ParkedCopy.sendAgain(queue, move.getValue()));
            queue.receipts().delete(move.getKey(), receiver.pipeline().retrier());
        }
        return !batch.isEmpty();
    }

    private boolean isWanted(Map<String, Object> headers) {
        return scan.streaks().isEmpty()
                || scan.streaks().contains(String.valueOf(headers.get(SelectiveConstants.STREAK)));
    }

    private void show(Message message, Receipt receipt, Map<String, Object> headers, boolean isCopy) {
        ready.add(new Parked(
                new ParkedMessage(message.messageId(), queue.failed().name(), headers, message.body()),
                new SqsInbound(receiver, queue, message, receipt, SqsInbound.InBatch.ALONE, isCopy),
                true));
    }

    /** An empty receive does not prove that the cursor has seen everything, so the queue's counts are asked too. */
    private boolean mayShowMore(String url) {
        Map<QueueAttributeName, String> counts = queue.client()
                .getQueueAttributes(request -> request.queueUrl(url)
                        .attributeNames(APPROXIMATE_NUMBER_OF_MESSAGES, APPROXIMATE_NUMBER_OF_MESSAGES_NOT_VISIBLE))
                .attributes();
        boolean unseen = Long.parseLong(counts.getOrDefault(APPROXIMATE_NUMBER_OF_MESSAGES, "0")) > 0;
        long held = countHeld(shown) + countHeld(leftOut);
        boolean covered = unseen && queue.failed().isFifo() && held > 0;
        if (covered && scan.toTake() && !sendsToTheEnd && !leftOut.isEmpty()) {
            // Their bodies were not kept, so they have to be received again.
            sendsToTheEnd = true;
            queue.receipts().release(leftOut);
            return true;
        }
        boolean withOthers =
                Long.parseLong(counts.getOrDefault(APPROXIMATE_NUMBER_OF_MESSAGES_NOT_VISIBLE, "0")) > held;
        if (waitingSince == null) {
            waitingSince = System.nanoTime();
        }
        if ((withOthers || (unseen && !covered)) && System.nanoTime() - waitingSince < PATIENCE.toNanos()) {
            return true;
        }
        if (withOthers || (unseen && !sendsToTheEnd)) {
            warning = "SQS did not show all of " + queue.failed().name()
                    + ": another reader holds some messages, or earlier ones of their group hide them.";
        }
        return false;
    }

    private long countHeld(List<Receipt> receipts) {
        return receipts.stream().filter(queue.receipts()::holds).count();
    }

    @Override
    public Optional<String> warning() {
        return Optional.ofNullable(warning);
    }

    @Override
    public void close() {
        queue.receipts().release(shown);
        queue.receipts().release(leftOut);
    }
}
