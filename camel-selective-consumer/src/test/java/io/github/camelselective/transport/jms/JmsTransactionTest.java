package io.github.camelselective.transport.jms;

import static io.github.camelselective.Routes.await;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.camelselective.Routes;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.camel.Exchange;
import org.apache.camel.health.HealthCheck;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.jms.connection.CachingConnectionFactory;

/** Recovery in routes whose own sends join the consumer's transaction, and behind a long parking queue. */
class JmsTransactionTest extends OnBothBrokers {
    private static final String QUICK = "retryDelay=5ms&maxRetryDelay=50ms";

    private final AtomicBoolean down = new AtomicBoolean(true);
    private final AtomicInteger failures = new AtomicInteger();

    private void callTarget(Exchange exchange) {
        if (down.get()) {
            failures.incrementAndGet();
            throw new IllegalStateException("connection refused");
        }
    }

    private void sendOnAndCallTarget(String options) throws Exception {
        routes.add(builder -> builder.from(queue + QUICK + options)
                .routeId("a")
                .to("jms:queue:" + name + ".out")
                .process(this::callTarget));
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "&transacted=true", "&onFailure=hold"})
    void anOutageCommitsNoSendOfAFailedAttemptAndOutlastsTheBrokersLimit(String options) throws Exception {
        enqueue(ledger.expect(8, "out", TW));
        sendOnAndCallTarget(options);

        await().until(() -> failures.get() > 30 && routes.health("a").getState() == HealthCheck.State.DOWN);
        assertThat(broker.depth(name + ".out")).isZero();
        down.set(false);

        collect("out");
        assertSettled();
        assertThat(broker.depth(name + ".out")).isZero();
    }

    @Test
    void moreAttemptsThanTheBrokerDeliversEndInTheParkingQueue() throws Exception {
        enqueue(ledger.expect(1, "failed", TW));
        sendOnAndCallTarget("&transacted=true&maxDeliveries=20");

        assertThat(collect("failed").get(0).getStringProperty("selectiveDetail"))
                .contains("would not deliver it again");
        assertSettled();
    }

    @Test
    void holdIsRefusedUnderATransactionManager() {
        assertThat(Routes.refusal(() -> sendOnAndCallTarget("&transacted=true&onFailure=hold")))
                .contains("onFailure=hold cannot work here", "Leave transacted");
    }

    @Test
    void aHeldMessageOutlastsMoreRestartsThanTheBrokerDelivers() throws Exception {
        enqueue(ledger.expect(1, "a", TW));
        for (int restart = 0; restart < 11; restart++) {
            int before = failures.get();
            routes.consume("a", queue + QUICK + "&onFailure=hold", this::callTarget);
            await().until(() -> failures.get() > before);
            routes.remove("a");
        }
        down.set(false);

        routes.consume("a", queue + QUICK + "&onFailure=hold", this::callTarget);

        ledger.await("a");
        assertSettled();
    }

    /** Classic offers a consumer only the first 200 messages of a queue. */
    @Test
    void whatAnOutageSetAsideIsFoundBehindOlderParkedMessages() throws Exception {
        client.send(name + ".failed", "old", ledger.expect(450, "failed", Map.of("selectiveOrigin", name)));
        enqueue(ledger.expect(5, "a", TW));
        routes.consume("a", queue + QUICK, this::callTarget);
        await().until(() -> broker.depth(name) == 0 && routes.health("a").getState() == HealthCheck.State.DOWN);

        down.set(false);

        ledger.await("a");
        routes.remove("a");
        collect("failed");
        assertSettled();
    }

    @Test
    void twoRulesOfOneQueueEachReplayTheirOwnThroughACachingFactory() throws Exception {
        CachingConnectionFactory caching = new CachingConnectionFactory(broker.connectionFactory());
        try (Routes cached = new Routes(context -> Brokers.install(context, caching))) {
            cached.ruleSet("rules", "tw", "region = 'TW'", "jp", "region = 'JP'");
            enqueue(cached.ledger.expect(20, "tw", TW));
            enqueue(cached.ledger.expect(20, "jp", JP));
            cached.consume("tw", queue + QUICK + "&ruleSet=#rules&rule=tw", this::callTarget);
            cached.consume("jp", queue + QUICK + "&ruleSet=#rules&rule=jp", this::callTarget);
            await().until(() -> broker.depth(name + ".failed") >= 16);

            down.set(false);

            cached.ledger.await("tw", "jp");
            await().until(() -> broker.depth(name) + broker.depth(name + ".failed") == 0);
            cached.ledger.assertBalanced();
        } finally {
            caching.destroy();
        }
    }
}
