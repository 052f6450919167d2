package io.github.camelselective.transport.sqs;

import io.github.camelselective.selector.eval.JsonBody;
import io.github.camelselective.selector.eval.Values;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A queue's own rule: SQS moves a message that has been received {@code maxReceiveCount} times to another queue. */
record RedrivePolicy(String deadLetterQueue, int maxReceiveCount) {
    /** Reads the queue's attribute, and returns null for a queue that has no policy. */
    static @Nullable RedrivePolicy parse(@Nullable String json) {
        if (json == null
                || json.isBlank()
                || !(JsonBody.read(json) instanceof Map<?, ?> fields)
                || !(fields.get("deadLetterTargetArn") instanceof String arn)) {
            return null;
        }
        Number limit = Values.number(fields.get("maxReceiveCount"), false);
        return new RedrivePolicy(arn.substring(arn.lastIndexOf(':') + 1), limit == null ? 10 : limit.intValue());
    }

    /** A dead-letter queue is in the account and region of its source, so finding it needs no permission. */
    String deadLetterUrl(String sourceUrl) {
        return sourceUrl.replaceFirst("[^/]+/?$", "") + deadLetterQueue;
    }
}
