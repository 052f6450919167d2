package io.github.camelselective.transport.rabbitmq;

import io.github.camelselective.plan.Plan;
import io.github.camelselective.transport.Channel;
import io.github.camelselective.transport.Gate;
import io.github.camelselective.transport.WrappedUri;
import java.util.Arrays;
import java.util.Set;
import org.apache.camel.Consumer;

/** A planned RabbitMQ consumer. */
final class RabbitChannel implements Channel {
    private final RabbitSetup setup;
    private final RabbitPlanner planner;
    private final Plan plan;

    RabbitChannel(RabbitSetup setup, RabbitPlanner planner) {
        this.setup = setup;
        this.planner = planner;
        this.plan = planner.plan();
    }

    @Override
    public Plan plan() {
        return plan;
    }

    @Override
    public Object group() {
        WrappedUri wrapped = setup.source().wrapped();
        return Arrays.asList(wrapped.scheme(), wrapped.option("connectionFactory"), Set.copyOf(setup.queues()));
    }

    @Override
    public Consumer createConsumer(Gate gate) {
        return new RabbitConsumer(setup, new Topology(setup, planner), gate);
    }
}
