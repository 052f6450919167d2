package io.github.camelselective.component;

import io.github.camelselective.selector.Selector;
import io.github.camelselective.transport.SetupException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Keeps the consumers of one channel, within one Camel context, from skipping each other's messages. */
final class CompetingConsumers {
    /** A running consumer. */
    record Member(Object group, boolean shared, Selector selector, Station station) {}

    private final Map<Object, List<Member>> groups = new HashMap<>();

    synchronized void join(Member member) {
        List<Member> peers = groups.computeIfAbsent(member.group(), group -> new ArrayList<>());
        for (Member peer : peers) {
            if (!(peer.shared() && member.shared()) && !peer.selector().equals(member.selector())) {
                throw new SetupException(
                        "It competes with " + peer.station().place()
                                + " for one channel with a different selector, so one would skip the other's messages.",
                        "Give each its own subscription, group or queue, or give both the same selector.");
            }
        }
        peers.add(member);
    }

    synchronized void leave(Member member) {
        List<Member> peers = groups.get(member.group());
        if (peers != null && peers.remove(member) && peers.isEmpty()) {
            groups.remove(member.group());
        }
    }
}
