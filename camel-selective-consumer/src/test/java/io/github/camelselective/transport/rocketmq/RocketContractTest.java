package io.github.camelselective.transport.rocketmq;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.camelselective.selector.RandomSelectors;
import io.github.camelselective.selector.Selector;
import io.github.camelselective.testkit.RocketBroker.Kind;
import io.github.camelselective.transport.TransportContract;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.camel.CamelContext;
import org.apache.rocketmq.broker.BrokerController;
import org.apache.rocketmq.broker.client.ConsumerGroupInfo;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class RocketContractTest extends TransportContract {
    private Rocket rocket;

    @BeforeEach
    void useTheBitmap() {
        rocket = Rocket.of(Kind.SQL_AND_BITMAP);
    }

    /** Camel finds camel-rocketmq by itself. */
    @Override
    protected void install(CamelContext context) {}

    @Override
    protected String subscriber(String channel, String subscription, boolean durable) {
        rocket.broker().createTopic(channel, 1);
        return rocket.uri(channel) + "consumerGroup=" + subscription + "&";
    }

    @Override
    protected void publish(String channel, List<? extends Map<String, ?>> messages) throws Exception {
        rocket.client().send(channel, "body", messages);
    }

    @Override
    protected Map<String, Object> carriable(Map<String, Object> headers) {
        return Rocket.carried(headers);
    }

    @Override
    protected long brokerObjects(String channel) {
        BrokerController broker = rocket.broker().controller();
        ConsumerGroupInfo group = broker.getConsumerManager().getConsumerGroupInfo(channel);
        return (long) broker.getSubscriptionGroupManager()
                        .getSubscriptionGroupTable()
                        .size()
                + broker.getTopicConfigManager().getTopicConfigTable().size()
                + (group == null ? 0 : group.getAllChannel().size());
    }

    @Override
    protected int restartsInCi() {
        return 8;
    }

    @Override
    protected int selectorsAtOnce() {
        return 12;
    }

    @Override
    protected int pairsInCi() {
        return 1_200;
    }

    @Test
    void pushdownIsASupersetWithoutTheBitmapToo() throws Exception {
        rocket = Rocket.of(Kind.SQL);
        int pairs = Integer.getInteger("selective.pairs", pairsInCi());
        int messages = pairs < 100_000 ? 100 : 1_000;
        RandomSelectors random = RandomSelectors.forBrokers(Long.getLong("selective.seed", 1) + 1);
        long[] totals = new long[3];
        while (totals[0] < pairs) {
            compare(
                    IntStream.range(0, selectorsAtOnce())
                            .mapToObj(i -> Selector.of(random.condition(i % 4), false))
                            .toList(),
                    Stream.generate(random::headers).limit(messages).toList(),
                    totals);
        }
        System.out.printf(
                "Without the bitmap: %d pairs, %d selected, %d kept off the wire%n", totals[0], totals[1], totals[2]);
        assertThat(totals[1]).as("selected").isPositive();
        assertThat(totals[2]).as("kept off the wire").isPositive();
    }
}
