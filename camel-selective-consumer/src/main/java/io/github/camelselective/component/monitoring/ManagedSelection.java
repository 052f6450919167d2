package io.github.camelselective.component.monitoring;

import io.github.camelselective.guard.Ending;
import io.github.camelselective.plan.Plan;
import io.github.camelselective.plan.Reason;
import io.github.camelselective.selector.Internal;
import io.github.camelselective.transport.Misses;
import org.apache.camel.api.management.ManagedAttribute;
import org.apache.camel.api.management.ManagedResource;
import org.jspecify.annotations.Nullable;

/** The MBean of an endpoint. */
@ManagedResource(description = "Selective endpoint")
@Internal
public final class ManagedSelection {
    private final Readout readout;

    ManagedSelection(Readout readout) {
        this.readout = readout;
    }

    @ManagedAttribute(description = "The route, or none")
    public String getRouteId() {
        return readout.key().route();
    }

    @ManagedAttribute(description = "The endpoint without its options")
    public String getEndpoint() {
        return readout.key().endpoint();
    }

    @ManagedAttribute(description = "The rule that it selects by, or none")
    public String getRule() {
        return readout.key().rule();
    }

    @ManagedAttribute(description = "What the consumer does, in one line")
    public @Nullable String getPlan() {
        return readout.plan().map(Plan::toString).orElse(null);
    }

    @ManagedAttribute(description = "What the broker filters by")
    public @Nullable String getPushed() {
        return readout.plan().map(Plan::pushed).orElse(null);
    }

    @ManagedAttribute(description = "The conditions that the consumer decides, and why")
    public String[] getKeptLocal() {
        return readout.plan().stream()
                .flatMap(plan -> plan.keptLocal().stream())
                .map(Reason::toString)
                .toArray(String[]::new);
    }

    @ManagedAttribute(description = "own or shared")
    public @Nullable String getChannelMode() {
        return readout.plan().map(Plan::channelMode).orElse(null);
    }

    @ManagedAttribute(description = "Whether messages keep their order")
    public @Nullable Boolean getOrderKept() {
        return readout.plan().map(Plan::keepsOrder).orElse(null);
    }

    @ManagedAttribute(description = "Deliveries that the route completed")
    public long getSelected() {
        return readout.count(Ending.SELECTED);
    }

    @ManagedAttribute(description = "Deliveries that nobody else needed")
    public long getSkipped() {
        return readout.count(Ending.SKIPPED);
    }

    @ManagedAttribute(description = "Deliveries passed on to other consumers")
    public long getHandedOn() {
        return readout.count(Ending.HANDED_ON);
    }

    @ManagedAttribute(description = "Deliveries parked because no rule claims them")
    public long getUnclaimed() {
        return readout.count(Ending.UNCLAIMED);
    }

    @ManagedAttribute(description = "Deliveries that failed and will come again")
    public long getRetried() {
        return readout.count(Ending.RETRIED);
    }

    @ManagedAttribute(description = "Deliveries that failed for good")
    public long getFailed() {
        return readout.count(Ending.FAILED);
    }

    @ManagedAttribute(description = "Why recent messages were not selected, newest first")
    public String[] getRecentMisses() {
        return readout.recentMisses().stream().map(Misses.Miss::toString).toArray(String[]::new);
    }
}
