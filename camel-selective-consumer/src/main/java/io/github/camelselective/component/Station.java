package io.github.camelselective.component;

import io.github.camelselective.guard.Ending;
import io.github.camelselective.guard.Tally;
import org.jspecify.annotations.Nullable;

/** One use of an endpoint: where it is, and what it has counted. */
final class Station {
    private final @Nullable String routeId;
    private final String endpoint;
    private final Tally tally = new Tally();

    Station(@Nullable String routeId, String endpoint) {
        this.routeId = routeId;
        this.endpoint = endpoint;
    }

    @Nullable
    String routeId() {
        return routeId;
    }

    Tally tally() {
        return tally;
    }

    /** The place, for errors and logs. */
    String place() {
        return routeId == null ? "endpoint " + endpoint : "route '" + routeId + "'";
    }

    EndpointCounts counts() {
        return new EndpointCounts(
                routeId,
                endpoint,
                tally.get(Ending.SELECTED),
                tally.get(Ending.SKIPPED),
                tally.get(Ending.HANDED_ON),
                tally.get(Ending.UNCLAIMED),
                tally.get(Ending.RETRIED),
                tally.get(Ending.FAILED));
    }
}
