package io.github.camelselective.component;

import io.github.camelselective.component.monitoring.EndpointUse;
import io.github.camelselective.selector.Selector;
import io.github.camelselective.transport.Channel.Overlapping;
import io.github.camelselective.transport.SetupException;
import java.util.ArrayList;
import java.util.List;

/** Keeps the consumers of one channel, within one Camel context, from skipping each other's messages. */
final class CompetingConsumers {
    /** A running consumer. */
    record Member(Object group, boolean shared, Selector selector, EndpointUse use) {}

    private final List<Member> members = new ArrayList<>();

    synchronized void join(Member member) {
        for (Member peer : members) {
            boolean competes = member.group().equals(peer.group());
            boolean readsAlike = true;
            if (member.group() instanceof Overlapping mine && peer.group() instanceof Overlapping theirs) {
                competes = mine.overlaps(theirs);
                readsAlike = mine.readsLike(theirs);
            }
            if (competes && !(peer.shared() && member.shared())) {
                require(peer.selector().equals(member.selector()), "selector", peer);
                require(readsAlike, "subject", peer);
            }
        }
        members.add(member);
    }

    private static void require(boolean same, String what, Member peer) {
        if (!same) {
            throw new SetupException(
                    "It competes with " + peer.use().place() + " for one channel with a different " + what
                            + ", so one would skip the other's messages.",
                    "Give each its own subscription, group or queue, or give both the same " + what + ".");
        }
    }

    synchronized void leave(Member member) {
        members.remove(member);
    }
}
