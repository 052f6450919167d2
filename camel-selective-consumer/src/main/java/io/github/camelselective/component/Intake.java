package io.github.camelselective.component;

import io.github.camelselective.component.monitoring.EndpointUse;
import io.github.camelselective.guard.Fingerprint;
import io.github.camelselective.guard.Guard;
import io.github.camelselective.guard.RetryPolicy;
import io.github.camelselective.rules.Rule;
import io.github.camelselective.rules.RuleSet;
import io.github.camelselective.stamp.Stamps;
import io.github.camelselective.transport.Channel;
import io.github.camelselective.transport.Exits;
import io.github.camelselective.transport.Misses;
import io.github.camelselective.transport.Pipeline;
import io.github.camelselective.transport.Selecting;
import io.github.camelselective.transport.Selection;
import io.github.camelselective.transport.SelectiveOptions;
import io.github.camelselective.transport.SetupException;
import org.apache.camel.AsyncProcessor;
import org.apache.camel.support.service.ServiceHelper;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** What a consumer and a polling consumer share: the pipeline that their options describe, and its start and stop. */
final class Intake {
    private static final Logger LOG = LoggerFactory.getLogger(Intake.class);

    @FunctionalInterface
    interface Step {
        void take() throws Exception;
    }

    private final SelectiveEndpoint endpoint;
    private final EndpointUse use;
    private final Channel channel;
    private final Exits exits;
    private final CompetingConsumers.@Nullable Member member;
    private final Pipeline pipeline;

    Intake(
            SelectiveEndpoint endpoint,
            Channel channel,
            AsyncProcessor route,
            RouteErrorHandler errorHandler,
            boolean polled) {
        this.endpoint = endpoint;
        this.use = endpoint.use();
        this.channel = channel;
        this.exits = new Exits(route, errorHandler, Sender.forDiscards(endpoint));
        Selection selection = endpoint.selection();
        SelectiveComponent component = endpoint.getComponent();

        use.setPlan(channel.plan());
        boolean shared = channel.plan().shared();
        Object group = channel.group();
        this.member = group == null ? null : new CompetingConsumers.Member(group, shared, selection.selector(), use);
        Misses misses = use.newMisses(selection.selector(), component.getRecentMisses(), component.isShowMissValues());
        RetryPolicy policy = retryPolicy(endpoint.getConfiguration());
        this.pipeline = new Pipeline(
                endpoint.getCamelContext(),
                new Pipeline.Owner(
                        use.place(), use.routeId(), selection.rule(), shared ? shareOf(selection) : "", polled),
                new Selecting(guard(endpoint, shared), exits, misses, use.tally()),
                channel.asksToHold() ? policy.holding() : policy);
    }

    /** A rule keeps its name when its selector changes, and so still finds what it set aside before. */
    private static String shareOf(Selection selection) {
        Rule rule = selection.rule();
        return rule == null ? Fingerprint.of("", selection.selector(), selection.tagHeader()) : "rule " + rule.name();
    }

    private static Guard guard(SelectiveEndpoint endpoint, boolean shared) {
        Selection selection = endpoint.selection();
        SelectiveOptions options = endpoint.getConfiguration();
        Guard guard = new Guard(selection.selector(), shared, selection.rules(), options.getUnclaimedAfter());
        if (!options.isUseStamp() || selection.rules() == null || selection.rule() == null) {
            return guard;
        }
        if (shared) {
            LOG.warn(
                    "In {}: useStamp has no effect on a shared queue, where every message is checked exactly.",
                    endpoint.use().place());
        }
        return guard.skipping(new Stamps(selection.rules()).rulesOut(selection.rule()));
    }

    /** Throws a {@link SetupException} for an option that is out of range. */
    static RetryPolicy retryPolicy(SelectiveOptions options) {
        if (options.getMaxDeliveries() < 1) {
            throw new SetupException("maxDeliveries counts the first delivery too.", "Set it to 1 or more.");
        }
        if (options.getOutageAfter() < 0) {
            throw new SetupException("outageAfter is negative.", "Give a number of messages, or 0 to turn it off.");
        }
        if (options.getRetryDelay().isNegative()) {
            throw new SetupException("retryDelay is negative.", "Use a duration such as 100ms, or 0 for no pause.");
        }
        if (options.getMaxRetryDelay().toMillis() < 1) {
            throw new SetupException("maxRetryDelay is not positive.", "Use a duration such as 1s.");
        }
        return new RetryPolicy(
                options.getMaxDeliveries(),
                options.getOnFailure(),
                options.getRetryDelay().toMillis(),
                options.getMaxRetryDelay().toMillis(),
                options.getOutageAfter());
    }

    Pipeline pipeline() {
        return pipeline;
    }

    /** Takes the step that makes messages flow. */
    void start(Step receiving) throws Exception {
        String place = use.place();
        try {
            if (member != null) {
                endpoint.getComponent().competingConsumers().join(member);
            }
            channel.prepare();
            use.setPlan(channel.plan());
            endpoint.requirePushdown(channel.plan());
            LOG.info("Plan of {}: {}", place, channel.plan());
            channel.plan().warnings().forEach(warning -> LOG.warn("In {}: {}", place, warning));
            RuleSet rules = endpoint.selection().rules();
            if (rules != null && channel.plan().shared()) {
                endpoint.getComponent().coverageWarning().check(rules, place);
            }
            ServiceHelper.startService(exits.discard(), exits.errorHandler());
            endpoint.getComponent().operations().add(use);
            pipeline.start(channel.storage());
            receiving.take();
            pipeline.startReplays();
        } catch (SetupException e) {
            throw e.in(place);
        }
    }

    /** Takes the step that ends the flow of messages. */
    void stop(Step notReceiving) throws Exception {
        try {
            pipeline.stop();
            notReceiving.take();
        } finally {
            if (member != null) {
                endpoint.getComponent().competingConsumers().leave(member);
            }
            endpoint.getComponent().operations().remove(use);
            ServiceHelper.stopService(exits.discard(), exits.errorHandler());
        }
    }

    void shutdown() {
        ServiceHelper.stopAndShutdownService(exits.discard());
    }
}
