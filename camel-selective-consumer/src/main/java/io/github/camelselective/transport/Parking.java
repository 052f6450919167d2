package io.github.camelselective.transport;

import io.github.camelselective.guard.ParkReason;
import io.github.camelselective.selector.Internal;
import io.github.camelselective.selector.UnreadableMessageException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.function.LongConsumer;

/** Lists and replays the messages that were parked from one channel. */
@Internal
public final class Parking {
    private static final int PROGRESS_EVERY = 100;

    /**
     * What a replay did.
     *
     * @param expired the messages that the query wanted, and that stay parked because they have expired
     */
    public record Replayed(long replayed, long expired) {}

    private final ParkedCursor.Opener places;
    private final List<String> origins;

    /** Several queues may park in one place, so only the messages from these {@code origins} count. */
    public Parking(ParkedCursor.Opener places, List<String> origins) {
        this.places = places;
        this.origins = List.copyOf(origins);
    }

    /** Shows parked messages, and consumes none. Returns warnings, such as that the broker may have cut it short. */
    public List<String> list(ParkedQuery query, Consumer<ParkedMessage> each) throws Exception {
        return visit(query, false, parked -> {
            each.accept(parked.message());
            return true;
        });
    }

    /**
     * Returns to the queue the messages that were parked before this call. An interruption loses none.
     *
     * @param includeExpired whether expired messages go back too, never to expire
     * @param progress is told the number returned so far
     */
    public Replayed replay(ParkedQuery query, boolean includeExpired, LongConsumer progress) throws Exception {
        AtomicLong replayed = new AtomicLong();
        AtomicLong expired = new AtomicLong();
        visit(query, true, parked -> {
            boolean hasExpired = parked.message().isExpired();
            if (hasExpired && !includeExpired) {
                expired.incrementAndGet();
                return false;
            }
            parked.inbound()
                    .copyTo(new Place.Origin(hasExpired ? 0 : parked.message().expiry()));
            parked.inbound().acknowledge();
            if (replayed.incrementAndGet() % PROGRESS_EVERY == 0) {
                progress.accept(replayed.get());
            }
            return true;
        });
        progress.accept(replayed.get());
        return new Replayed(replayed.get(), expired.get());
    }

    @FunctionalInterface
    private interface Visitor {
        /** Returns whether the message counts toward the limit. */
        boolean visit(ParkedCursor.Parked parked) throws Exception;
    }

    /** Returns the cursors' warnings. */
    private List<String> visit(ParkedQuery query, boolean toTake, Visitor visitor) throws Exception {
        List<String> warnings = new ArrayList<>();
        long left = query.limit();
        for (ParkReason reason : query.reason() == null ? List.of(ParkReason.values()) : List.of(query.reason())) {
            try (ParkedCursor cursor = places.open(new ParkedCursor.Scan(reason, toTake, Set.of()))) {
                for (ParkedCursor.Parked parked; left > 0 && (parked = cursor.next()) != null; ) {
                    if (isWanted(parked, reason, query) && visitor.visit(parked)) {
                        left--;
                    }
                }
                if (left > 0) {
                    cursor.warning().ifPresent(warnings::add);
                }
            }
        }
        return warnings;
    }

    private boolean isWanted(ParkedCursor.Parked parked, ParkReason reason, ParkedQuery query) throws Exception {
        Map<String, Object> note = parked.message().headers();
        // Both reasons may share one place.
        Object noted = note.getOrDefault(SelectiveConstants.REASON, query.reason() == null ? reason.label() : "");
        try {
            return origins.contains(String.valueOf(note.get(SelectiveConstants.ORIGIN)))
                    && reason.label().equals(noted)
                    && query.selector().matches(parked.inbound().delivery().message());
        } catch (UnreadableMessageException unreadable) {
            // It stays parked, where a query on headers alone finds it.
            return false;
        }
    }
}
