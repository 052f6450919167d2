package io.github.camelselective.transport.nats;

class CoreContractTest extends NatsContract {
    @Override
    protected String subscriber(String channel, String subscription, boolean durable) {
        return uri(channel);
    }
}
