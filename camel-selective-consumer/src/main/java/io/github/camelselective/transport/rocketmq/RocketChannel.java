package io.github.camelselective.transport.rocketmq;

import io.github.camelselective.plan.Plan;
import io.github.camelselective.transport.Channel;
import io.github.camelselective.transport.Pipeline;
import io.github.camelselective.transport.Storage;
import io.github.camelselective.transport.rocketmq.RocketPlanner.Subscription;
import java.util.Optional;
import org.apache.camel.Consumer;
import org.apache.camel.support.service.ServiceHelper;
import org.jspecify.annotations.Nullable;

/** A planned member of a RocketMQ consumer group. */
final class RocketChannel implements Channel {
    private final RocketSetup setup;
    private final RocketPlanner planner;
    private volatile Subscription subscription;
    private volatile @Nullable RocketConsumer consumer;

    RocketChannel(RocketSetup setup, RocketPlanner planner) {
        this.setup = setup;
        this.planner = planner;
        this.subscription = planner.best();
    }

    @Override
    public Plan plan() {
        return subscription.plan();
    }

    @Override
    public void prepare() throws InterruptedException {
        Subscription best = planner.best();
        String why = best.isSql() ? SqlProbe.whyRefused(setup, best.selector().getExpression()) : null;
        subscription = why == null ? best : planner.withoutSql(why);
    }

    @Override
    public Object group() {
        return setup.groupKey();
    }

    @Override
    public Consumer createConsumer(Pipeline pipeline) {
        RocketConsumer created = new RocketConsumer(setup, () -> subscription.selector(), pipeline);
        consumer = created;
        return created;
    }

    @Override
    public @Nullable Storage storage() {
        return Optional.ofNullable(consumer).map(RocketConsumer::storage).orElse(null);
    }

    @Override
    public Optional<String> trouble() {
        return Optional.ofNullable(consumer).flatMap(RocketConsumer::trouble);
    }

    @Override
    public void start(Consumer consumer) {
        GroupMembers.join(this, setup, planner.nativeSelector());
        ServiceHelper.startService(consumer);
    }

    @Override
    public void stop(Consumer consumer) {
        try {
            ServiceHelper.stopService(consumer);
        } finally {
            GroupMembers.leave(this);
        }
    }
}
