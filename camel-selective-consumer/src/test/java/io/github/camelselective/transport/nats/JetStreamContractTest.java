package io.github.camelselective.transport.nats;

import io.github.camelselective.selector.Selector;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

class JetStreamContractTest extends NatsContract {
    private final Set<String> streams = new HashSet<>();

    @Override
    protected String subscriber(String channel, String subscription, boolean durable) throws Exception {
        if (streams.add(channel)) {
            server.addStream(channel, channel + ".>");
        }
        return uri(channel) + "jetstreamEnabled=true&jetstreamName=" + channel
                + (durable ? "&durableName=" + subscription : "") + "&";
    }

    /** Hardly any random selector comes down to one subject, so one in each round is made to. */
    @Override
    protected void compare(List<Selector> selectors, List<Map<String, Object>> headers, long[] totals)
            throws Exception {
        List<Selector> mixed = new ArrayList<>(selectors);
        mixed.set(0, Selector.parse("a = 'a' AND (" + selectors.get(0) + ")"));
        super.compare(mixed, headers, totals);
    }
}
