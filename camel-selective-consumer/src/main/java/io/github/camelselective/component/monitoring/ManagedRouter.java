package io.github.camelselective.component.monitoring;

import io.github.camelselective.component.router.Router;
import io.github.camelselective.component.router.RouterCounts;
import io.github.camelselective.selector.Internal;
import javax.management.openmbean.CompositeDataSupport;
import javax.management.openmbean.CompositeType;
import javax.management.openmbean.OpenDataException;
import javax.management.openmbean.OpenType;
import javax.management.openmbean.SimpleType;
import javax.management.openmbean.TabularData;
import javax.management.openmbean.TabularDataSupport;
import javax.management.openmbean.TabularType;
import org.apache.camel.api.management.ManagedAttribute;
import org.apache.camel.api.management.ManagedOperation;
import org.apache.camel.api.management.ManagedResource;
import org.jspecify.annotations.Nullable;

/** The MBean of a router. */
@ManagedResource(description = "Selective router")
@Internal
public final class ManagedRouter {
    private final Router router;

    ManagedRouter(Router router) {
        this.router = router;
    }

    @ManagedAttribute(description = "Messages that no rule matched")
    public long getUnmatched() {
        return router.unmatched();
    }

    @ManagedAttribute(description = "Messages that failed because a rule could not read them")
    public long getUnreadable() {
        return router.unreadable();
    }

    @ManagedAttribute(description = "Why the last reload of the rule set was refused")
    public @Nullable String getReloadFailure() {
        return router.counts().reloadFailure();
    }

    @ManagedOperation(description = "Each rule's counts, in the order in which the rules are tried")
    public TabularData ruleCounts() throws OpenDataException {
        String[] columns = {"rule", "selected", "failed"};
        CompositeType row = new CompositeType("rule", "A rule", columns, columns, new OpenType<?>[] {
            SimpleType.STRING, SimpleType.LONG, SimpleType.LONG
        });
        TabularData table = new TabularDataSupport(new TabularType("rules", "The rules", row, new String[] {"rule"}));
        for (RouterCounts.RuleCounts counts : router.counts().rules()) {
            table.put(new CompositeDataSupport(
                    row, columns, new Object[] {counts.rule(), counts.selected(), counts.failed()}));
        }
        return table;
    }
}
