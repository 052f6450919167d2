package io.github.camelselective.transport.sqs;

import io.github.camelselective.testkit.Moto;
import io.github.camelselective.transport.TransportContract;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.camel.CamelContext;

class SnsContractTest extends TransportContract {
    private final Moto moto = Moto.shared();

    @Override
    protected void install(CamelContext context) {
        moto.install(context);
    }

    @Override
    protected String subscriber(String channel, String subscription, boolean durable) {
        return OnMoto.uri(subscription) + "managePolicy=true&subscriptionArn="
                + moto.subscribe(channel, subscription, true) + "&";
    }

    @Override
    protected void publish(String channel, List<? extends Map<String, ?>> messages) {
        moto.publish(channel, messages);
    }

    @Override
    protected long brokerObjects(String channel) {
        return moto.sqs().listQueuesPaginator().queueUrls().stream().count()
                + moto.sns().listSubscriptionsPaginator().subscriptions().stream()
                        .count();
    }

    @Override
    protected int restartsInCi() {
        return 6;
    }

    /** SNS has no booleans, and no empty text. */
    @Override
    protected Map<String, Object> carriable(Map<String, Object> headers) {
        Map<String, Object> carried = new HashMap<>(headers);
        carried.values().removeIf(""::equals);
        carried.replaceAll((header, value) -> value instanceof Boolean ? value.toString() : value);
        return carried;
    }

    /** The emulator takes a request to delete each message. {@link FilterPolicyTest} has the volume. */
    @Override
    protected int pairsInCi() {
        return 200;
    }

    @Override
    protected int selectorsAtOnce() {
        return 2;
    }
}
