package io.github.camelselective.transport.kafka;

import io.github.camelselective.selector.text.Printable;
import io.github.camelselective.transport.Channel;
import io.github.camelselective.transport.SetupException;
import java.util.HashMap;
import java.util.Map;
import org.apache.camel.CamelContext;

/**
 * The running Kafka consumers of one Camel context. The component compares channels for equality, which misses two
 * lists or patterns of topics that only overlap.
 */
final class Members {
    private final Map<Channel, Membership> running = new HashMap<>();

    static synchronized Members of(CamelContext context) {
        Members members = context.getCamelContextExtension().getContextPlugin(Members.class);
        if (members == null) {
            members = new Members();
            context.getCamelContextExtension().addContextPlugin(Members.class, members);
        }
        return members;
    }

    synchronized void join(Channel channel, Membership membership) {
        if (running.values().stream().anyMatch(membership::conflictsWith)) {
            throw new SetupException(
                    "Another consumer in group '"
                            + Printable.line(membership.channel().groupId(), 100)
                            + "' may read one of its topics with a different selector, so one would skip the other's"
                            + " messages.",
                    "Give each its own groupId, or give both the same selector.");
        }
        running.put(channel, membership);
    }

    synchronized void leave(Channel channel) {
        running.remove(channel);
    }
}
