package io.github.camelselective.transport;

import io.github.camelselective.guard.ParkReason;
import io.github.camelselective.selector.Internal;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Goes once through a parking place, oldest first. It ends with what was parked when it was opened, holds few messages
 * in memory, and can be used any number of times without the broker giving a message up.
 */
@Internal
public interface ParkedCursor extends AutoCloseable {
    /** Opens cursors on the parking places of one channel. One that does not exist is empty. */
    @FunctionalInterface
    interface Opener {
        ParkedCursor open(Scan scan) throws Exception;
    }

    /**
     * What a cursor is for.
     *
     * @param toTake whether its messages may be run, copied and acknowledged
     * @param streaks when not empty, the cursor may leave out each message whose note names none of them; they are
     *     letters and digits
     */
    record Scan(ParkReason reason, boolean toTake, Set<String> streaks) {}

    /**
     * One parked message.
     *
     * @param message its note has text and numbers as values
     * @param inbound shows a selector and a route the message as it first arrived
     * @param isOurs false when the broker now gives that message's key to another member of the group
     */
    record Parked(ParkedMessage message, Inbound inbound, boolean isOurs) {}

    /** Null at the end. The message before stays parked, in its order, unless it was acknowledged. */
    @Nullable
    Parked next() throws Exception;

    /** Why the cursor may have ended early, if it may have. */
    default Optional<String> warning() {
        return Optional.empty();
    }

    @Override
    void close() throws Exception;
}
