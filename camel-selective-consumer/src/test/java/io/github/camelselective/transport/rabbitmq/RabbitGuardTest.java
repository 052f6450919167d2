package io.github.camelselective.transport.rabbitmq;

import static io.github.camelselective.Routes.await;
import static org.assertj.core.api.Assertions.assertThat;

import com.rabbitmq.client.AMQP;
import com.rabbitmq.client.GetResponse;
import io.github.camelselective.component.SelectiveEndpoint;
import io.github.camelselective.guard.Guard;
import io.github.camelselective.testkit.Ledger;
import io.github.camelselective.testkit.RabbitClient;
import io.github.camelselective.transport.ParkedQuery;
import io.github.camelselective.transport.Parking;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.apache.camel.component.springrabbit.SpringRabbitMQConstants;
import org.apache.camel.health.HealthCheck;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class RabbitGuardTest extends OnRabbit {
    @ParameterizedTest
    @CsvSource({"classic,true", "classic,false", "quorum,true", "quorum,false"})
    void atPrefetchOneAnUnwantedMessageHoldsNobodyUp(String type, boolean withRules) throws Exception {
        for (String region : List.of("tw", "jp")) {
            String selection = withRules ? ruled(type) + region : shared(type) + "sql=LOWER(region) = '" + region + "'";
            routes.consume(region, selection + "&prefetchCount=1");
        }
        List<Map<String, Object>> valid = new ArrayList<>(ledger.expect(500, "tw", TW));
        valid.addAll(ledger.expect(500, "jp", JP));
        Collections.shuffle(valid, new Random(1));

        publish("key", ledger.expect(1, withRules ? "unclaimed" : Ledger.NOWHERE, US));
        publish("key", valid);

        ledger.await("tw", "jp");
        if (withRules) {
            collect("unclaimed");
            assertThat(routes.counts("tw").handedOn())
                    .as("each moved at most once")
                    .isLessThanOrEqualTo(500);
            assertThat(routes.counts("jp").handedOn()).isLessThanOrEqualTo(500);
        }
        ledger.assertBalanced();
        routes.close();
        client.channel().queueDelete(name + ".delay");
    }

    @Test
    void aMessageInStepWithAnOrphanStillReachesItsConsumer() throws Exception {
        for (String region : List.of("tw", "jp")) {
            routes.consume(region, shared("classic") + "sql=LOWER(region) = '" + region + "'");
        }
        publish("key", ledger.expect(1, Ledger.NOWHERE, US));
        await().until(() -> routes.counts("tw").handedOn() + routes.counts("jp").handedOn() > 0);
        boolean japanIsNext = routes.counts("tw").handedOn() > 0;

        publish("key", ledger.expect(1, japanIsNext ? "tw" : "jp", japanIsNext ? TW : JP));

        ledger.await("tw", "jp");
        ledger.assertBalanced();
        routes.close();
        client.channel().queueDelete(name + ".delay");
    }

    @Test
    void withoutARuleSetAnOrphanIsParkedOncePastBothHopsAndAge() throws Exception {
        routes.consume("tw", shared("classic") + "sql=region = 'TW'&unclaimedAfter=1s");
        Map<String, Object> nearlyThere = Map.of("hops", Guard.MIN_HOPS - 2);
        long start = System.nanoTime();

        publish("key", ledger.expect(1, "unclaimed", Map.of("region", "US", Received.TRAIL, nearlyThere)));

        assertThat(RabbitClient.headers(collect("unclaimed").get(0))).doesNotContainKey("x-death");
        assertThat(Duration.ofNanos(System.nanoTime() - start)).isGreaterThanOrEqualTo(Duration.ofSeconds(1));
        assertThat(routes.counts("tw").handedOn())
                .as("more, when it has gone straight back")
                .isGreaterThanOrEqualTo(2);
    }

    @Test
    void anInboxMessageThatItsOwnerDoesNotSelectIsParked() throws Exception {
        routes.consume("tw", ruled("classic") + "tw");

        client.publish("", name + ".inbox.tw", "body", ledger.expect(1, "unclaimed", JP));

        collect("unclaimed");
        ledger.assertBalanced();
    }

    private AMQP.BasicProperties awkward(String place, Map<String, Object> region) {
        Map<String, Object> headers = ledger.expect(place, region);
        headers.put("CC", List.of(name + ".bystander"));
        headers.put(
                "x-death",
                List.of(Map.of(
                        "queue",
                        name,
                        "reason",
                        "expired",
                        "count",
                        1L,
                        "exchange",
                        name,
                        "routing-keys",
                        List.of("key"),
                        "time",
                        java.util.Date.from(Instant.ofEpochMilli(0)))));
        return RabbitClient.persistent(headers)
                .userId("guest")
                .expiration("600000")
                .replyTo(name + ".replies")
                .correlationId("c-1")
                .priority(3)
                .contentType("text/plain")
                .build();
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void anAwkwardMessageIsHandedOnWholeAndAnsweredOnce(boolean withRules) throws Exception {
        client.declare(name + ".bystander", Map.of());
        client.declare(name + ".replies", Map.of());
        routes.consume("tw", withRules ? ruled("classic") + "tw" : shared("classic") + "sql=region = 'TW'");
        client.publish(name, "key", awkward("jp", JP));
        await().until(() -> routes.counts("tw").handedOn() > 0);
        routes.remove("tw");
        Map<String, Object> seen = new ConcurrentHashMap<>();

        routes.consume(
                "jp", withRules ? ruled("classic") + "jp" : shared("classic") + "sql=region = 'JP'", exchange -> {
                    seen.putAll(exchange.getIn().getHeaders());
                    exchange.getIn().removeHeaders("CC|x-death|Camel.*");
                    exchange.getIn().setBody("from jp");
                });

        GetResponse reply = client.take(name + ".replies", 1).get(0);
        assertThat(reply.getBody()).asString(StandardCharsets.UTF_8).isEqualTo("from jp");
        assertThat(reply.getProps().getCorrelationId()).isEqualTo("c-1");
        assertThat(seen)
                .containsEntry(SpringRabbitMQConstants.EXCHANGE_NAME, name)
                .containsEntry(SpringRabbitMQConstants.ROUTING_KEY, "key")
                .containsEntry(SpringRabbitMQConstants.EXPIRATION, "600000")
                .containsEntry(SpringRabbitMQConstants.PRIORITY, 3)
                .containsEntry(Received.USER_ID, "guest")
                .containsEntry("CC", List.of(name + ".bystander"))
                .doesNotContainKeys(Received.TRAIL, "x-first-death-queue");
        assertThat((List<?>) seen.get("x-death")).hasSize(1);
        ledger.assertBalanced();
        assertThat(client.depth(name + ".replies") + client.depth(name + ".bystander"))
                .isZero();
    }

    @Test
    void anAwkwardMessageIsParkedForEverAndReplayedWithItsExpiry() throws Exception {
        client.declare(name + ".bystander", Map.of());
        client.declare(name + ".replies", Map.of());
        routes.consume("tw", ruled("quorum") + "tw");
        client.publish(name, "key", awkward("unclaimed", US));
        await().until(() -> routes.counts("tw").unclaimed() == 1);
        routes.remove("tw");
        Parking lot = routes.context
                .getEndpoint(shared("quorum") + "sql=TRUE", SelectiveEndpoint.class)
                .parking();
        for (int i = 0; i < 25; i++) {
            // More often than a quorum queue's default delivery limit.
            await().until(() -> client.depth(name + ".unclaimed") == 1);
            lot.list(ParkedQuery.ALL, parked -> assertThat(parked.expiry()).isGreaterThan(System.currentTimeMillis()));
        }
        await().until(() -> client.depth(name + ".unclaimed") == 1);
        GetResponse parked = client.channel().basicGet(name + ".unclaimed", false);
        assertThat(parked.getProps().getExpiration()).isNull();
        client.channel().basicNack(parked.getEnvelope().getDeliveryTag(), false, true);
        await().until(() -> client.depth(name + ".unclaimed") == 1);

        assertThat(lot.replay(ParkedQuery.ALL, false, done -> {}).replayed()).isEqualTo(1);

        GetResponse replayed = client.take(name, 1).get(0);
        assertThat(Long.parseLong(replayed.getProps().getExpiration())).isBetween(400_000L, 600_000L);
        assertThat(RabbitClient.headers(replayed)).containsEntry("region", "US").doesNotContainKey("selectiveReason");
        assertThat(client.depth(name + ".replies") + client.depth(name + ".bystander"))
                .isZero();
    }

    @ParameterizedTest
    @ValueSource(strings = {"unclaimed", "inbox.jp"})
    void acknowledgesNothingWhileTheTargetIsFull(String suffix) throws Exception {
        String target = name + "." + suffix;
        client.declare(target, Map.of("x-max-length", 3, "x-overflow", "reject-publish"));
        routes.consume("tw", ruled("classic") + "tw&prefetchCount=1");
        publish("key", ledger.expect(10, suffix, suffix.equals("unclaimed") ? US : JP));

        await().until(() -> routes.health("tw").getState() == HealthCheck.State.DOWN);
        await().during(Duration.ofMillis(500))
                .until(() -> client.depth(name) == 6 && routes.counts("tw").retried() == 0);
        routes.context.getRouteController().stopRoute("tw");
        await().until(() -> client.depth(name) == 7);
        routes.context.getRouteController().startRoute("tw");

        collect(suffix);
        ledger.assertBalanced();
        await().until(() -> routes.health("tw").getState() == HealthCheck.State.UP);
    }

    @Test
    void declaresAMissingParkingQueueOrInboxAgain() throws Exception {
        routes.consume("tw", ruled("classic") + "tw");
        client.channel().queueDelete(name + ".unclaimed");
        client.channel().queueDelete(name + ".inbox.jp");

        publish("key", List.of(ledger.expect("unclaimed", US), ledger.expect("inbox.jp", JP)));

        await().until(() ->
                routes.counts("tw").unclaimed() + routes.counts("tw").handedOn() == 2);
        collect("unclaimed");
        collect("inbox.jp");
        ledger.assertBalanced();
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void theDelayQueueKeepsWhatAFullOrMissingWorkQueueCannotTake(boolean full) throws Exception {
        client.declare(name, Map.of("x-max-length", 5, "x-overflow", "reject-publish"));
        routes.consume(
                "tw", "selective:spring-rabbitmq:default?autoDeclare=false&queues=" + name + "&sql=region = 'TW'");
        routes.remove("tw");
        if (!full) {
            client.channel().queueDelete(name);
        }

        client.publish("", name + ".delay", "body", ledger.expect(20, "somewhere", JP));

        await().until(() -> client.depth(name + ".delay") == 0);
        int inWorkQueue = full ? 5 : 0;
        await().pollInterval(Duration.ofMillis(500))
                .until(() -> client.depth(name) == inWorkQueue
                        && node.control("list_queues", "name", "messages")
                                .contains(name + ".delay\t" + (20 - inWorkQueue)));
    }

    @Test
    void aMessageThatTheConverterCannotReadIsParkedOrHandedOn() throws Exception {
        routes.consume("tw", ruled("classic") + "tw");

        for (Map<String, Object> message : List.of(ledger.expect("failed", TW), ledger.expect("inbox.jp", JP))) {
            client.publish(
                    name,
                    "key",
                    RabbitClient.persistent(message)
                            .contentType("text/plain")
                            .contentEncoding("no such")
                            .build());
        }

        assertThat(RabbitClient.headers(collect("failed").get(0)).get("selectiveException"))
                .asString()
                .contains("MessageConversionException");
        collect("inbox.jp");
        ledger.assertBalanced();
    }

    @Test
    void aReplyThatCannotBeSentDoesNotRunTheRouteAgain() throws Exception {
        routes.consume("a", own + "tags=*", exchange -> exchange.getIn().setBody(new Object()));

        client.publish(
                name,
                "",
                RabbitClient.persistent(ledger.expect("a", TW))
                        .replyTo(name + ".replies")
                        .build());
        publish("", ledger.expect(1, "a", TW));

        await().until(() -> routes.counts("a").selected() >= 2 && ledger.arrivedAt("a") == 2);
        ledger.assertBalanced();
    }

    @Test
    void aMessageThatExpiresInAnInboxIsDeadLettered() throws Exception {
        routes.consume(
                "tw",
                ruled("classic") + "tw&deadLetterExchange=" + name + "dlx&deadLetterRoutingKey=dead&deadLetterQueue="
                        + name + ".dead");

        client.publish(
                name,
                "key",
                RabbitClient.persistent(ledger.expect("dead", JP))
                        .expiration("1500")
                        .build());

        collect("dead");
        ledger.assertBalanced();
    }

    @Test
    void aRedeliveredMessageKeepsItsValidatedUserAndASuspendedRouteWaits() throws Exception {
        routes.consume(
                "a",
                own + "arg.queue.x-queue-type=quorum",
                exchange -> assertThat(exchange.getIn().getHeader(SpringRabbitMQConstants.USER_ID))
                        .isEqualTo("guest"));
        routes.context.getRouteController().suspendRoute("a");
        client.publish(
                name,
                "",
                RabbitClient.persistent(ledger.expect("a", TW)).userId("guest").build());
        // More often than a quorum queue's default delivery limit.
        for (int i = 0; i < 25; i++) {
            await().until(() -> client.channel().basicGet(name, false) != null);
            client.channel().close();
        }

        routes.context.getRouteController().resumeRoute("a");

        ledger.await("a");
        ledger.assertBalanced();
    }

    @Test
    void aForgedTrailChoosesNoDestinationAndCostsNoMessageItsAttempt() throws Exception {
        routes.consume("tw", ruled("classic") + "tw");
        List<Map<String, Object>> messages = new ArrayList<>();
        for (Object forged : List.of("amq.fanout", Long.MAX_VALUE, -1, Map.of("region", "US", "CC", 5), List.of(1))) {
            Map<String, Object> trail = new HashMap<>();
            Stream.of("exchange", "routingKey", "expiration", "expiresAt", "headers", "hops", "since")
                    .forEach(key -> trail.put(key, forged));
            messages.add(ledger.expect("tw", Map.of("region", "TW", Received.TRAIL, trail)));
            messages.add(ledger.expect(
                    "inbox.jp", Map.of("region", "JP", Received.TRAIL, trail, "x-delay", "soon", "x-death", forged)));
        }

        publish("key", messages);

        ledger.await("tw");
        collect("inbox.jp");
        ledger.assertBalanced();
    }
}
