package io.github.camelselective.benchmarks.soak;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;

/** What became of each id. Thread-safe. */
final class Accounts {
    /** A failing message has its attempts once, and again after each of two interruptions and in each of three replays. */
    static final int MOST_RUNS = 6 * Order.MAX_DELIVERIES;

    /**
     * The sums.
     *
     * @param resent messages that the producer sent again, as it never heard whether the broker had them
     * @param duplicates arrivals beyond the first of each message
     * @param ownDuplicates those of them that no resending can explain
     * @param mostRuns the most times that routes ran on one message
     */
    record Totals(
            int sent,
            int resent,
            int processed,
            int unclaimed,
            int failed,
            int lost,
            int misplaced,
            long duplicates,
            long ownDuplicates,
            int mostRuns,
            int mostRunsOfHealthy) {}

    private final int[] sends;
    private final int[] runs;
    private final int[] arrivals;
    private final BitSet misplaced = new BitSet();
    private final Map<Place, Integer> arrived = new EnumMap<>(Place.class);
    private int sent;
    private int forRoutes;
    private int strangers;
    private long events;

    Accounts(int messages) {
        sends = new int[messages];
        runs = new int[messages];
        arrivals = new int[messages];
    }

    /** Call it before each try, as a consumer can be quicker than the broker's confirm. */
    synchronized void sending(int from, int to) {
        for (int id = from; id < to; id++) {
            if (sends[id]++ == 0) {
                sent++;
                forRoutes += Order.of(id).destination().isRoute() ? 1 : 0;
            }
        }
    }

    /** A route has run on the message. It has completed, unless the message is poison. */
    synchronized void ran(int id, Place route) {
        if (isKnown(id)) {
            runs[id]++;
            Order order = Order.of(id);
            if (order.owner() != route) {
                misplaced.set(id);
            } else if (!order.poison()) {
                arrive(id, route);
            }
        }
    }

    synchronized void parked(int id, Place queue) {
        if (!isKnown(id)) {
            return;
        }
        if (Order.of(id).destination() == queue) {
            arrive(id, queue);
        } else {
            misplaced.set(id);
        }
    }

    private boolean isKnown(int id) {
        events++;
        boolean known = id >= 0 && id < sends.length && sends[id] > 0;
        strangers += known ? 0 : 1;
        return known;
    }

    private void arrive(int id, Place place) {
        if (arrivals[id]++ == 0) {
            arrived.merge(place, 1, Integer::sum);
        }
    }

    synchronized int sent() {
        return sent;
    }

    /** The messages that have been sent, and that their route has yet to complete. */
    synchronized int backlog() {
        return forRoutes - processed();
    }

    /** Grows with each message that reaches its place for the first time. */
    synchronized int arrived() {
        return processed() + at(Place.UNCLAIMED) + at(Place.FAILED);
    }

    /** Grows with everything that happens to a message. */
    synchronized long events() {
        return events;
    }

    private int processed() {
        return at(Place.TW) + at(Place.JP);
    }

    private int at(Place place) {
        return arrived.getOrDefault(place, 0);
    }

    synchronized Totals totals() {
        return new Totals(
                sent,
                (int) ids(id -> sends[id] > 1).count(),
                processed(),
                at(Place.UNCLAIMED),
                at(Place.FAILED),
                (int) ids(this::isLost).count(),
                misplaced.cardinality(),
                ids(id -> arrivals[id] > 1).mapToLong(id -> arrivals[id] - 1).sum(),
                ids(id -> arrivals[id] > sends[id])
                        .mapToLong(id -> arrivals[id] - sends[id])
                        .sum(),
                IntStream.of(runs).max().orElse(0),
                ids(id -> !Order.of(id).poison()).map(id -> runs[id]).max().orElse(0));
    }

    /** Empty when the books balance. */
    synchronized List<String> findings() {
        List<String> findings = new ArrayList<>();
        find(findings, "were lost", this::isLost);
        find(findings, "reached a wrong place", misplaced::get);
        find(findings, "were handled more than " + MOST_RUNS + " times", id -> runs[id] > MOST_RUNS * sends[id]);
        find(findings, "arrived more than " + MOST_RUNS + " times", id -> arrivals[id] > MOST_RUNS * sends[id]);
        if (strangers > 0) {
            findings.add(strangers + " messages arrived damaged, or were never sent");
        }
        return findings;
    }

    private boolean isLost(int id) {
        return arrivals[id] == 0 && !misplaced.get(id);
    }

    private void find(List<String> findings, String what, IntPredicate test) {
        long count = ids(test).count();
        if (count > 0) {
            findings.add(count + " messages " + what + ", such as "
                    + ids(test).limit(10).boxed().toList());
        }
    }

    private IntStream ids(IntPredicate test) {
        return IntStream.range(0, sends.length).filter(id -> sends[id] > 0).filter(test);
    }
}
