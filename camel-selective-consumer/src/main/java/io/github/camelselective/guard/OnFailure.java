package io.github.camelselective.guard;

/** What becomes of a message that has used up {@code maxDeliveries}. */
public enum OnFailure {
    /** A copy goes to the parking place, and the consumer goes on. */
    PARK,
    /** It is tried again and again, and no later message passes it. */
    HOLD,
    /** It is counted, logged and gone. */
    DROP
}
