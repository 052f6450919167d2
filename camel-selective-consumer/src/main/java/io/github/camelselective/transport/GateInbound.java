package io.github.camelselective.transport;

import io.github.camelselective.guard.Delivery;
import io.github.camelselective.guard.Outcome;
import io.github.camelselective.selector.Internal;
import org.jspecify.annotations.Nullable;

/** One delivery as its transport handles it. The defaults suit a transport that has no guard. */
@FunctionalInterface
@Internal
public interface GateInbound {
    Delivery delivery() throws Exception;

    /** What {@link Gate#screen} has said already, or null when the guard is still to be asked. */
    default @Nullable Outcome decided() {
        return null;
    }

    /** How many deliveries the exchange stands for: more than one when it is a batch of selected messages. */
    default int size() {
        return 1;
    }

    /** Called before the route, its error handler or {@code discardTo} sees the message. It may fail the exchange. */
    default void beforeAttempt() throws Exception {}

    /** Called when the message does not enter the route, so that nothing answers it. */
    default void suppressReply() {}

    /** Called after an attempt that succeeded. */
    default void succeeded() throws Exception {}

    /** Called after an attempt that failed. Returns whether the message will come again. */
    default boolean failed(Throwable cause) {
        return false;
    }

    /** Returns once the copy is safe. After an exception the gate calls it again. */
    default void move(Outcome.Move move) throws Exception {
        throw new UnsupportedOperationException("This transport has no guard");
    }
}
