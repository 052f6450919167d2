package io.github.camelselective.transport;

import java.util.List;
import java.util.function.Consumer;
import java.util.function.LongConsumer;

/** Internal. The messages that were parked from one queue. */
public interface ParkingLot {
    /**
     * What a replay did.
     *
     * @param expired the messages that the query wanted, and that stay parked because they have expired
     */
    record Replayed(long replayed, long expired) {}

    /**
     * Shows parked messages, and consumes none.
     *
     * @return warnings, such as that the broker may have cut the listing short
     */
    List<String> list(ParkedQuery query, Consumer<ParkedMessage> each) throws Exception;

    /**
     * Returns to the queue the messages that were parked before this call. An interruption loses none.
     *
     * @param includeExpired whether expired messages go back too, never to expire
     * @param progress is told the number returned so far
     */
    Replayed replay(ParkedQuery query, boolean includeExpired, LongConsumer progress) throws Exception;
}
