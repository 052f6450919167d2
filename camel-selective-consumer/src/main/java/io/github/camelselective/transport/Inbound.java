package io.github.camelselective.transport;

import io.github.camelselective.guard.Delivery;
import io.github.camelselective.guard.Outcome;
import io.github.camelselective.selector.Internal;
import java.util.concurrent.CancellationException;
import org.apache.camel.Processor;
import org.jspecify.annotations.Nullable;

/**
 * One message in a consumer's hands: the facts that its broker knows, and the verbs that it can carry out. The
 * {@link Pipeline} uses it on one thread, and ends with exactly one {@link #acknowledge} or {@link #giveBack}.
 *
 * <p>A verb throws {@link CancellationException} once the broker has taken the message back.
 */
@Internal
public interface Inbound {
    /** The {@link #deliveries} of a broker that says that a message has come before, and not how often. */
    int UNCOUNTED = Integer.MAX_VALUE;

    /** The message as a selector sees it. It is asked for before each attempt. */
    Delivery delivery() throws Exception;

    /** What {@link Pipeline#screen} has said already, or null when the guard is still to be asked. */
    default @Nullable Outcome decided() {
        return null;
    }

    /** How many messages this stands for: more than one when it is a batch of selected messages. */
    default int size() {
        return 1;
    }

    /** The same at each delivery of this message, and for a parked copy each time that a cursor shows it. */
    String id() throws Exception;

    /** The queue, subscription or group that it comes from, as a parked copy names it. */
    String origin();

    /** The broker's count, from 1. Stops, crashes and prefetch raise it too, so it is only a suspicion. */
    default int deliveries() {
        return 1;
    }

    /** Whether the message is gone if it is given back, because the broker keeps nothing or has reached its limit. */
    default boolean isLastDelivery() {
        return false;
    }

    /** The key within which the broker promises order, if it promises any. */
    default @Nullable String orderKey() {
        return null;
    }

    /** When it expires, in milliseconds since the epoch, or 0 for never. */
    default long expiry() throws Exception {
        return 0;
    }

    /** Whether what made it unreadable may pass, as when a deserializer's schema registry is down. */
    default boolean mayBecomeReadable() {
        return false;
    }

    /**
     * Makes a new exchange of the message as it arrived, gives it to the processor, and sends the reply if it has not
     * failed. An exchange whose body cannot be converted is handed over with that exception set.
     *
     * @throws Exception when something fails that the exchange does not show, which fails the attempt
     */
    void run(Processor processor) throws Exception;

    /** Called inside {@link #run} when the exchange is for {@code discardTo}, so that nothing answers it. */
    default void suppressReply() {}

    /** False after a failed attempt whose effects only {@link #giveBack} can undo. */
    default boolean canRunAgain() {
        return true;
    }

    /** Asks that {@link #canRunAgain} stay true from now on, even at a cost. Returns whether it will. */
    default boolean keepThroughFailures() {
        return true;
    }

    /** Called several times a second while the message waits, for a broker that would otherwise take it back. */
    default void keepAlive() throws Exception {}

    /**
     * Returns once the broker has a copy with the body that arrived. After an exception it is called again.
     *
     * @throws NoRoomException when the copy is more than the broker takes
     */
    void copyTo(Place place) throws Exception;

    /** Removes the message from its channel, or a parked one from its parking place. */
    void acknowledge() throws Exception;

    /** Leaves the message to be delivered again, or a parked one where it is. */
    void giveBack() throws Exception;
}
