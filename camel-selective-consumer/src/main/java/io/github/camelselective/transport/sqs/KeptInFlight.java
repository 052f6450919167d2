package io.github.camelselective.transport.sqs;

import io.github.camelselective.transport.Note;
import io.github.camelselective.transport.SelectiveConstants;
import io.github.camelselective.transport.sqs.Receipts.Receipt;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.services.sqs.model.Message;

/**
 * Messages that count as parked and have no copy. They stay in their queue, invisible, and the cursor shows them from
 * here. One that no outage claims is left to the queue's redrive policy: it is given back, without running the route,
 * until SQS moves it. Thread-safe.
 */
final class KeptInFlight {
    /** They are held in memory, so at this many the consumer takes no more. */
    private static final int MOST = 100;

    private static final int MOST_LEFT_TO_REDRIVE = 10_000;

    record Kept(Message message, Receipt receipt, Note note, long sinceNanos) {}

    private final Receipts receipts;
    private final int maxReceiveCount;
    private final Map<Receipt, Kept> kept = new LinkedHashMap<>();
    private final Set<String> leftToRedrive = new LinkedHashSet<>();

    KeptInFlight(Receipts receipts, @Nullable RedrivePolicy redrive) {
        this.receipts = receipts;
        this.maxReceiveCount = redrive == null ? 0 : redrive.maxReceiveCount();
    }

    synchronized void add(Message message, Receipt receipt, Note note) {
        kept.put(receipt, new Kept(message, receipt, note, System.nanoTime()));
    }

    synchronized void remove(Receipt receipt) {
        kept.remove(receipt);
    }

    /** Oldest first. */
    synchronized List<Kept> all() {
        return List.copyOf(kept.values());
    }

    synchronized boolean isFull() {
        return kept.size() >= MOST;
    }

    /** Lets go of what is not set aside. A message in a streak first waits, since that may yet become an outage. */
    void review(Predicate<Note> isSetAside, int waitSeconds) {
        List<Receipt> ended = new ArrayList<>();
        for (Kept each : all()) {
            boolean waits = each.note().headers().containsKey(SelectiveConstants.STREAK)
                    && System.nanoTime() - each.sinceNanos() < TimeUnit.SECONDS.toNanos(waitSeconds);
            if (each.receipt().isLost()) {
                remove(each.receipt());
            } else if (!waits && !isSetAside.test(each.note())) {
                remove(each.receipt());
                leaveToRedrive(each.message());
                ended.add(each.receipt());
            }
        }
        receipts.release(ended);
    }

    /** Whether a message that has come again is only to be given back. */
    synchronized boolean isLeftToRedrive(Message message) {
        boolean left = leftToRedrive.remove(message.messageId());
        if (left) {
            leaveToRedrive(message);
        }
        return left;
    }

    private synchronized void leaveToRedrive(Message message) {
        if (SqsQueue.receiveCount(message) < maxReceiveCount) {
            leftToRedrive.add(message.messageId());
        }
        // A replica may have had a message's last receipt.
        if (leftToRedrive.size() > MOST_LEFT_TO_REDRIVE) {
            leftToRedrive.remove(leftToRedrive.iterator().next());
        }
    }
}
