package io.github.camelselective.transport.rocketmq;

import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.rocketmq.common.message.MessageQueue;
import org.jspecify.annotations.Nullable;

/** Where a message is stored. As text it is {@code topic:queue:offset@broker}. */
record Position(MessageQueue queue, long offset) {
    private static final Pattern TEXT = Pattern.compile("([^:]+):(\\d{1,9}):(\\d{1,18})@(.+)");

    /** Null for any other text. */
    static @Nullable Position parse(@Nullable String text) {
        Matcher parts = TEXT.matcher(text == null ? "" : text);
        return parts.matches()
                ? new Position(
                        new MessageQueue(parts.group(1), parts.group(4), Integer.parseInt(parts.group(2))),
                        Long.parseLong(parts.group(3)))
                : null;
    }

    @Override
    public String toString() {
        return queue.getTopic() + ":" + queue.getQueueId() + ":" + offset + "@" + queue.getBrokerName();
    }
}
