package io.github.camelselective.component;

import io.github.camelselective.transport.Channel;
import io.github.camelselective.transport.Pipeline;
import java.util.Map;
import java.util.Optional;
import org.apache.camel.Consumer;
import org.apache.camel.health.HealthCheck;
import org.apache.camel.health.HealthCheckAware;
import org.apache.camel.health.HealthCheckResultBuilder;

/** Down while the consumer is in an outage, or cannot park or hand on, and otherwise as healthy as the wrapped consumer. */
final class ConsumerHealth implements HealthCheck {
    private final String place;
    private final Pipeline pipeline;
    private final Channel channel;
    private final Consumer wrapped;
    private volatile boolean enabled = true;

    ConsumerHealth(String place, Pipeline pipeline, Channel channel, Consumer wrapped) {
        this.place = place;
        this.pipeline = pipeline;
        this.channel = channel;
        this.wrapped = wrapped;
    }

    @Override
    public Result call(Map<String, Object> options) {
        HealthCheckResultBuilder result = HealthCheckResultBuilder.on(this);
        Optional<String> trouble = pipeline.trouble().or(channel::trouble);
        if (trouble.isPresent()) {
            return result.down().message(trouble.get()).build();
        }
        HealthCheck inner = wrapped instanceof HealthCheckAware aware ? aware.getHealthCheck() : null;
        return inner == null ? result.up().build() : inner.call(options);
    }

    @Override
    public String getGroup() {
        return "camel";
    }

    @Override
    public String getId() {
        return SelectiveComponent.SCHEME + ":" + place;
    }

    @Override
    public boolean isEnabled() {
        return enabled;
    }

    @Override
    public void setEnabled(boolean enabled) {
        this.enabled = enabled;
    }
}
