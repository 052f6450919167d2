package io.github.camelselective.transport;

import io.github.camelselective.plan.Plan;
import io.github.camelselective.plan.Pushdown;
import io.github.camelselective.plan.Reason;
import io.github.camelselective.selector.Internal;
import java.util.List;
import java.util.Set;
import org.apache.camel.Consumer;
import org.apache.camel.Endpoint;
import org.apache.camel.MultipleConsumersSupport;
import org.apache.camel.support.service.ServiceHelper;
import org.jspecify.annotations.Nullable;

/** Any Camel endpoint that has no transport of its own: it filters nothing, and has no guard. */
@Internal
public final class PlainTransport implements Transport {
    /** Components whose messages no other consumer could have had. */
    private static final Set<String> OWN = Set.of("direct", "timer", "scheduler", "cron", "quartz");

    private final String kind;

    /** Takes the component's usual scheme, whatever name it is registered under. */
    public PlainTransport(String kind) {
        this.kind = kind;
    }

    @Override
    public Channel open(Source source) {
        boolean shared = source.isShared(false);
        source.refuseRecoveryOptions("a failure goes to " + kind + ": itself");
        if (!OWN.contains(kind)) {
            source.requireLeaveToSkip();
        }
        Endpoint endpoint = source.context().getEndpoint(source.wrapped().uri());
        List<Reason> local = Pushdown.nothing(source.selection().selector(), kind + ": has no filter of its own")
                .keptLocal();
        Plan plan = new Plan(null, message -> true, local, shared, source.skipping(), List.of(), true, List.of());
        return new PlainChannel(plan, group(endpoint), endpoint);
    }

    private @Nullable Object group(Endpoint endpoint) {
        boolean eachGetsACopy = OWN.contains(kind)
                || (endpoint instanceof MultipleConsumersSupport many && many.isMultipleConsumersSupported());
        return eachGetsACopy ? null : endpoint.getEndpointUri();
    }

    private record PlainChannel(Plan plan, @Nullable Object group, Endpoint endpoint) implements Channel {
        @Override
        public Consumer createConsumer(Pipeline pipeline) throws Exception {
            return endpoint.createConsumer(pipeline.passThrough(ExchangeView::new, missed -> {}));
        }

        @Override
        public void start(Consumer consumer) {
            ServiceHelper.startService(endpoint, consumer);
        }
    }
}
