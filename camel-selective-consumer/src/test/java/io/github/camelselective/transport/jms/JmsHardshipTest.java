package io.github.camelselective.transport.jms;

import static io.github.camelselective.Routes.await;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.camelselective.testkit.JmsBroker;
import io.github.camelselective.testkit.JmsClient;
import io.github.camelselective.testkit.Ledger;
import jakarta.jms.BytesMessage;
import jakarta.jms.DeliveryMode;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.camel.ConsumerTemplate;
import org.apache.camel.Exchange;
import org.apache.camel.Processor;
import org.apache.camel.Route;
import org.apache.camel.health.HealthCheck;
import org.apache.camel.support.RoutePolicySupport;
import org.apache.camel.throttling.ThrottlingExceptionRoutePolicy;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Failures that meet a large body, a broker's restart, or Camel's own ways to handle them. */
class JmsHardshipTest extends OnBothBrokers {
    private static final String QUICK = "retryDelay=1ms&maxRetryDelay=50ms&";

    private final AtomicBoolean down = new AtomicBoolean(true);
    private final AtomicInteger calls = new AtomicInteger();
    private final Processor target = exchange -> {
        calls.incrementAndGet();
        if (down.get()) {
            throw new IllegalStateException("connection refused");
        }
    };

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aLargeBodyStaysWholeThroughRetriesParkingAndReplays(boolean compressed) throws Exception {
        byte[] noise = new byte[400_000];
        new Random(1).nextBytes(noise);
        // The second is small once it is compressed.
        List<byte[]> bodies = List.of(noise, new byte[noise.length]);
        String option = kind == JmsBroker.Kind.ARTEMIS ? "?compressLargeMessage=" : "?jms.useCompression=";
        try (JmsClient sender = new JmsClient(kind.connectionFactory(broker.url() + option + compressed))) {
            for (int i = 0; i < 4; i++) {
                BytesMessage message = JmsClient.with(
                        sender.session().createBytesMessage(), ledger.expect("a", Map.of("shape", i % 2)));
                message.writeBytes(bodies.get(i % 2));
                sender.send(name, message, DeliveryMode.PERSISTENT, 4, 0);
            }
        }
        routes.add(builder -> builder.from(queue + QUICK + "sql=shape >= 0")
                .process(target)
                .filter(exchange -> Arrays.equals(
                        exchange.getIn().getBody(byte[].class),
                        bodies.get(exchange.getIn().getHeader("shape", Integer.class))))
                .process(routes.recordAs("a")));
        await().until(() -> calls.get() > 18);

        down.set(false);

        ledger.await("a");
        assertSettled();
    }

    @Test
    void camelsRedeliveriesInASubRouteAreNotMultiplied() throws Exception {
        routes.add(builder -> {
            builder.onException(IllegalStateException.class)
                    .maximumRedeliveries(2)
                    .redeliveryDelay(0);
            builder.from("direct:inner").process(target);
            builder.from(queue + QUICK + "sql=region = 'TW'").to("direct:inner");
        });

        enqueue(ledger.expect(1, "failed", TW));

        collect("failed");
        assertThat(calls).hasValue(3);
        assertSettled();
    }

    @Test
    void aRestartOfTheBrokerInAnOutageAndInItsReplayLosesNothing() throws Exception {
        enqueue(ledger.expect(8, "a", TW));
        AtomicInteger successes = new AtomicInteger();
        routes.add(builder -> builder.from(queue + QUICK + "sql=region = 'TW'")
                .routeId("a")
                .process(target)
                .process(exchange -> {
                    if (successes.incrementAndGet() == 4) {
                        broker.restart();
                    }
                })
                .process(routes.recordAs("a")));
        await().until(() -> broker.depth(name + ".failed") >= 4);
        client.close();
        broker.restart();
        await().until(() -> broker.depth(name) == 0);

        down.set(false);

        ledger.await("a");
        client = new JmsClient(broker.connectionFactory());
        await().until(() ->
                broker.depth(name + ".failed") == 0 && routes.health("a").getState() == HealthCheck.State.UP);
        ledger.assertBalancedAtLeastOnce();
    }

    @Test
    void aPolicyThatSuspendsTheConsumerFromTheRoutesThreadLosesNothing() throws Exception {
        enqueue(ledger.expect(5, "a", TW));
        String uri = rules(true) + "tw&" + QUICK + "maxDeliveries=5";
        routes.add(builder -> builder.from(uri)
                .routePolicy(new ThrottlingExceptionRoutePolicy(2, 1_000, 200, null))
                .process(target)
                .process(routes.recordAs("a")));
        await().until(() -> calls.get() >= 3);

        down.set(false);

        ledger.await("a");
        assertSettled();
    }

    @Test
    void aPolicyThatStopsTheConsumerFromTheRoutesThreadLosesNothing() throws Exception {
        enqueue(ledger.expect(5, "a", TW));
        String uri = rules(true) + "tw";
        AtomicBoolean stopped = new AtomicBoolean();
        routes.add(builder -> builder.from(uri)
                .routeId("a")
                .routePolicy(new RoutePolicySupport() {
                    @Override
                    public void onExchangeDone(Route route, Exchange exchange) {
                        if (down.getAndSet(false)) {
                            route.getConsumer().stop();
                            stopped.set(true);
                        }
                    }
                })
                .process(target)
                .process(routes.recordAs("a")));
        await().untilTrue(stopped);

        routes.context.getRoute("a").getConsumer().start();

        ledger.await("a");
        assertSettled();
    }

    @Test
    void aPollOfASubscriptionWaitsForTheMessageThatIsInHand() throws Exception {
        String uri =
                topic + "pushdown=off&clientId=" + name + "&durableSubscriptionName=" + name + "&sql=region = 'TW'";
        ConsumerTemplate template = routes.start().context.createConsumerTemplate();
        assertThat(template.receiveNoWait(uri)).isNull();
        publish(ledger.expect(2, "a", TW));
        Exchange first = template.receive(uri, Ledger.PATIENCE.toMillis());

        assertThat(template.receive(uri, 100)).isNull();

        routes.recordAs("a").process(first);
        template.doneUoW(first);
        take(template, uri, "a");
        template.stop();
        assertSettled();
    }

    @Test
    void pollsKeepSelectorsApartThatCamelTakesForOne() throws Exception {
        enqueue(List.of(ledger.expect("b", Map.of("phone", " 886")), ledger.expect("a", Map.of("phone", "+886"))));
        enqueue(List.of(ledger.expect("d", Map.of("phone", " 886")), ledger.expect("c", Map.of("phone", "+886"))));
        ConsumerTemplate template = routes.start().context.createConsumerTemplate();
        routes.add(builder -> builder.from("direct:poll")
                .pollEnrich()
                .simple(queue + "sql=RAW{phone = '${header.wanted}'}")
                .timeout(Ledger.PATIENCE.toMillis())
                .process(exchange -> ledger.record(
                        "+886".equals(exchange.getIn().getHeader("phone")) ? "c" : "d",
                        exchange.getIn().getHeader(Ledger.ID))));

        take(template, queue + "sql=phone = '+886'", "a");
        take(template, queue + "sql=phone = ' 886'", "b");
        routes.template().sendBodyAndHeader("direct:poll", "go", "wanted", "+886");
        routes.template().sendBodyAndHeader("direct:poll", "go", "wanted", " 886");

        template.stop();
        assertThat(ledger.arrivals()).containsExactly("m2", "m1", "m4", "m3");
        assertSettled();
    }

    @Test
    void pollsGoOnAfterARestartOfTheBroker() throws Exception {
        enqueue(ledger.expect(2, "a", TW));
        String uri = queue + "sql=region = 'TW'";
        ConsumerTemplate template = routes.start().context.createConsumerTemplate();
        Exchange cutOff = template.receive(uri, Ledger.PATIENCE.toMillis());
        restart();
        template.doneUoW(cutOff);

        take(template, uri, "a");
        take(template, uri, "a");

        template.stop();
        assertSettled();
    }

    private void take(ConsumerTemplate template, String uri, String place) throws Exception {
        Exchange polled = template.receive(uri, Ledger.PATIENCE.toMillis());
        routes.recordAs(place).process(polled);
        template.doneUoW(polled);
    }
}
