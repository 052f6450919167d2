package io.github.camelselective.transport;

import io.github.camelselective.guard.Outcome;
import io.github.camelselective.guard.ParkReason;
import io.github.camelselective.rules.Rule;
import io.github.camelselective.selector.Internal;
import io.github.camelselective.selector.text.Printable;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The headers that say why a message was parked, the same on every broker. */
@Internal
public final class ParkNote {
    public static final Set<String> NAMES = Set.of(
            SelectiveConstants.REASON,
            SelectiveConstants.DETAIL,
            SelectiveConstants.ORIGIN,
            SelectiveConstants.RULE,
            SelectiveConstants.PARKED_AT,
            SelectiveConstants.EXCEPTION,
            SelectiveConstants.EXPIRY);

    private ParkNote() {}

    /**
     * Writes the note into a message's headers, in place of any that it came with.
     *
     * @param rule the consumer's rule, which says something only about a message that failed
     * @param expiry in milliseconds since the epoch, or 0 for never
     */
    public static void write(
            Map<String, Object> headers,
            Outcome.Park park,
            String origin,
            @Nullable Rule rule,
            @Nullable String exception,
            long expiry) {
        headers.keySet().removeAll(NAMES);
        headers.put(SelectiveConstants.REASON, park.reason().label());
        headers.put(SelectiveConstants.DETAIL, park.detail());
        headers.put(SelectiveConstants.ORIGIN, origin);
        headers.put(SelectiveConstants.PARKED_AT, System.currentTimeMillis());
        if (rule != null && park.reason() == ParkReason.FAILED) {
            headers.put(SelectiveConstants.RULE, rule.name());
        }
        if (exception != null) {
            headers.put(SelectiveConstants.EXCEPTION, exception);
        }
        if (expiry != 0) {
            headers.put(SelectiveConstants.EXPIRY, expiry);
        }
    }

    /** An exception as the note holds it. */
    public static String describe(Throwable exception) {
        return Printable.line(exception.toString(), 1000);
    }
}
