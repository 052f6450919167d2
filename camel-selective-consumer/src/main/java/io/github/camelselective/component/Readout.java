package io.github.camelselective.component;

import io.github.camelselective.guard.Ending;
import io.github.camelselective.plan.Plan;
import io.github.camelselective.transport.Misses;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;

/**
 * What operators see of one endpoint in one route. All endpoints outside routes share one, since a message can choose
 * their URIs and there would be no end to the names.
 */
final class Readout {
    static final String NONE = "none";

    record Key(String route, String endpoint, String rule) {
        static final Key OUTSIDE_ROUTES = new Key(NONE, "dynamic", NONE);

        static Key of(Station station) {
            String route = station.routeId();
            return route == null
                    ? OUTSIDE_ROUTES
                    : new Key(route, station.endpoint(), Objects.requireNonNullElse(station.rule(), NONE));
        }
    }

    private final Key key;
    private final Set<Station> stations = new LinkedHashSet<>();
    /** Keeps the counts from falling or jumping as endpoints outside routes come and go. */
    private final Map<Ending, Long> carried = new EnumMap<>(Ending.class);

    Readout(Key key) {
        this.key = key;
    }

    Key key() {
        return key;
    }

    synchronized void add(Station station) {
        stations.add(station);
        carry(station, -1);
    }

    /** Returns whether any is left. */
    synchronized boolean remove(Station station) {
        stations.remove(station);
        carry(station, 1);
        return !stations.isEmpty();
    }

    synchronized long count(Ending ending) {
        return carried.getOrDefault(ending, 0L)
                + stations.stream()
                        .mapToLong(station -> station.tally().get(ending))
                        .sum();
    }

    /** Only a consumer in a route has one. */
    synchronized Optional<Plan> plan() {
        return key.equals(Key.OUTSIDE_ROUTES)
                ? Optional.empty()
                : stations.stream().map(Station::plan).filter(Objects::nonNull).findFirst();
    }

    /** The newest first. */
    synchronized List<Misses.Miss> recentMisses() {
        return stations.stream()
                .flatMap(station -> station.recentMisses().stream())
                .sorted(Comparator.comparing(Misses.Miss::at).reversed())
                .toList();
    }

    private void carry(Station station, int sign) {
        if (key.equals(Key.OUTSIDE_ROUTES)) {
            for (Ending ending : Ending.values()) {
                carried.merge(ending, sign * station.tally().get(ending), Long::sum);
            }
        }
    }
}
