package io.github.camelselective.transport.nats;

import static io.github.camelselective.Routes.await;
import static io.github.camelselective.Routes.refusal;
import static io.github.camelselective.testkit.Ledger.NOWHERE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.camelselective.testkit.Ledger;
import io.github.camelselective.testkit.LogCapture;
import io.github.camelselective.testkit.NatsServer;
import io.github.camelselective.transport.SelectiveConstants;
import io.nats.client.api.ConsumerConfiguration;
import io.nats.client.api.ConsumerInfo;
import io.nats.client.api.MessageInfo;
import io.nats.client.api.RetentionPolicy;
import io.nats.client.api.StreamConfiguration;
import io.nats.client.impl.Headers;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.camel.health.HealthCheck;
import org.apache.camel.support.service.ServiceHelper;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class JetStreamTest extends OnNats {
    @BeforeEach
    void addStream() throws Exception {
        server.addStream(name, name + ".>");
    }

    private String durable() {
        return jetStream() + "durableName=d&";
    }

    private ConsumerInfo info() throws Exception {
        return server.streams().getConsumerInfo(name, "d-durable");
    }

    private void awaitAcknowledged() {
        await().until(() -> info().getNumAckPending() == 0 && info().getNumPending() == 0);
    }

    private void store(String place, String tokens) throws Exception {
        server.client().jetStream().publish(NatsServer.message(name + "." + tokens, ledger.expect(place, Map.of())));
    }

    private String configured(ConsumerConfiguration.Builder config) {
        routes.context.getRegistry().bind("config", config.durable("d-durable").build());
        return jetStream() + "consumerConfiguration=#config&";
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            tags=paid&sql=region = 'TW'  | tags=paid
            sql=region = 'TW'            | tags=paid
            pushdown=off&tags=paid       | tags=paid&sql=region IN ('TW', 'JP')
            tags=paid&sql=region = 'TW'  | tags=paid&pushdown=off
            pullSubscription=false&tags=* | pullSubscription=false&tags=paid
            """)
    void aDurableConsumerKeepsItsPositionWhenTheSelectorChanges(String before, String after) throws Exception {
        routes.consume("before", durable() + before);
        store("before", "TW.paid");
        ledger.await("before");
        routes.remove("before");
        var created = info().getCreationTime();
        store("after", "TW.paid");
        store(NOWHERE, "TW.paid.longer");
        store(NOWHERE, "JP.new");
        store("after", "JP.paid");

        routes.consume("after", durable() + after);
        store("after", "JP.paid");

        assertAllArrive("after");
        awaitAcknowledged();
        assertThat(info().getCreationTime()).isEqualTo(created);
    }

    @Test
    void aWiderFilterDoesNotGoBackAndSaysSoAndANarrowerOneIsApplied() throws Exception {
        store(NOWHERE, "JP.paid");
        store("narrow", "TW.paid");
        routes.consume("narrow", durable() + "sql=region = 'TW'");
        ledger.await("narrow");
        routes.remove("narrow");
        store("wide", "JP.paid");

        try (LogCapture log = new LogCapture("io.github.camelselective.component")) {
            routes.consume("wide", durable() + "tags=*");
            assertThat(log.lines()).anyMatch(line -> line.startsWith("WARN") && line.contains("does not go back"));
        }
        assertAllArrive("wide");

        routes.remove("wide");
        routes.consume("again", durable() + "tags=paid");
        assertThat(info().getConsumerConfiguration().getFilterSubject()).isEqualTo(name + ".*.paid");
    }

    @Test
    void aPushConsumerIsWidenedOnlyWhereTheServerThenPushes() throws Exception {
        String push = durable() + "pullSubscription=false&";
        routes.consume("narrow", push + "sql=region = 'TW'");
        routes.remove("narrow");

        if (server.client().getServerInfo().isOlderThanVersion("2.10.0")) {
            assertThat(refusal(() -> routes.consume("a", push + "tags=paid"))).contains("Upgrade the server");
            assertThat(info().getConsumerConfiguration().getFilterSubject()).isEqualTo(name + ".TW.*");
        } else {
            routes.consume("a", push + "tags=paid");
            store("a", "JP.paid");
            assertAllArrive("a");
        }
    }

    @Test
    void takesOverCamelNatsOwnDurableConsumer() throws Exception {
        String options = "jetstreamEnabled=true&jetstreamName=" + name + "&durableName=d&";
        routes.consume("stock", "nats:" + name + ".*.*?" + options + "pullSubscription=false&replyToDisabled=true");
        store("stock", "TW.paid");
        ledger.await("stock");
        awaitAcknowledged();
        routes.remove("stock");
        await().until(() -> !info().isPushBound());
        store("a", "TW.paid");

        assertThat(refusal(() -> routes.consume("pull", durable() + "tags=paid")))
                .contains("Set pullSubscription=false");
        routes.remove("pull");
        routes.consume("a", durable() + "tags=paid&pullSubscription=false");

        assertAllArrive("a");
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "pullSubscription=false&queueName=q&"})
    void replicasShareADurableConsumerAndAnotherSelectorIsRefused(String mode) throws Exception {
        for (String id : List.of("one", "two")) {
            routes.add(builder ->
                    builder.from(durable() + mode + "tags=paid").routeId(id).process(routes.recordAs("group")));
        }
        for (int i = 0; i < 200; i++) {
            store("group", "TW.paid");
        }

        awaitAcknowledged();
        assertAllArrive("group");
        assertThat(List.of(routes.counts("one").selected(), routes.counts("two").selected()))
                .doesNotContain(0L);
        assertThat(refusal(() -> routes.consume("b", durable() + mode + "tags=new")))
                .contains("different selector");
        assertThat(info().getConsumerConfiguration().getFilterSubject()).isEqualTo(name + ".*.paid");
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aRouteMayOutlastAckWait(boolean pull) throws Exception {
        store("a", "TW.slow");
        store("a", "TW.paid");

        routes.consume(
                "a",
                configured(ConsumerConfiguration.builder().ackWait(1_500)) + "pullSubscription=" + pull,
                exchange -> {
                    if ("slow".equals(exchange.getIn().getHeader("tag"))) {
                        Thread.sleep(2_200);
                    }
                });

        awaitAcknowledged();
        assertAllArrive("a");
        assertThat(info().getDelivered().getConsumerSequence()).isEqualTo(2);
    }

    @Test
    void aParkedCopyKeepsItsSubjectHeadersAndBody() throws Exception {
        routes.consume("a", durable() + "maxDeliveries=2&sql=body.total > 1");
        server.publish(
                name + ".台灣.paid",
                Map.of("id", "{", "Nats-Expected-Stream", name, SelectiveConstants.REASON, "forged"));

        await().until(() -> routes.counts("a").failed() == 1);
        awaitAcknowledged();
        MessageInfo copy = server.streams().getMessage(name + "_failed", 1);
        assertThat(copy.getSubject()).isEqualTo("selective.failed." + name + "." + name + ".台灣.paid");
        assertThat(copy.getData()).asString(UTF_8).isEqualTo("{");
        assertThat(copy.getHeaders().get(SelectiveConstants.REASON)).containsExactly("failed");
        assertThat(copy.getHeaders().getFirst(SelectiveConstants.ORIGIN)).isEqualTo(name + "/d-durable");
        assertThat(copy.getHeaders().getFirst(SelectiveConstants.EXCEPTION)).contains("Unreadable");
        assertThat(copy.getHeaders().getFirst("selectiveNats-Expected-Stream")).isEqualTo(name);
        assertThat(routes.counts("a").retried()).isZero();
    }

    @Test
    void aHeldMessageAndThoseBehindItOutlastAckWait() throws Exception {
        AtomicInteger attempts = new AtomicInteger();
        store("a", "TW.paid");
        store("a", "TW.paid");

        routes.consume(
                "a",
                configured(ConsumerConfiguration.builder().ackWait(2_000)) + "pullSubscription=false&onFailure=hold",
                exchange -> {
                    if (attempts.incrementAndGet() <= 6) {
                        throw new IllegalStateException("locked");
                    }
                });

        awaitAcknowledged();
        assertAllArrive("a");
        assertThat(info().getDelivered().getConsumerSequence()).isEqualTo(2);
    }

    @Test
    void aCopyIsReplayedAfterItsNeighboursOnBothSidesAreDeleted() throws Exception {
        AtomicBoolean down = new AtomicBoolean(true);
        Set<Object> failOnceMore = ConcurrentHashMap.newKeySet();
        failOnceMore.addAll(List.of("m1", "m2", "m3"));
        routes.consume("a", durable() + "maxDeliveries=1&maxRetryDelay=100ms", exchange -> {
            Object id = exchange.getIn().getHeader(Ledger.ID);
            down.compareAndSet("m5".equals(id), false);
            if (down.get() || failOnceMore.remove(id)) {
                throw new IllegalStateException("connection refused");
            }
        });
        for (int i = 0; i < 4; i++) {
            store("a", "TW.paid");
        }
        awaitAcknowledged();

        store("a", "TW.paid");

        assertAllArrive("a");
    }

    @Test
    void twoReplicasReplayEachCopyOnce() throws Exception {
        String uri = durable() + "retryDelay=1ms&maxRetryDelay=10ms";
        routes.consume("down", uri, exchange -> {
            throw new IllegalStateException("connection refused");
        });
        for (int i = 0; i < 30; i++) {
            store("group", "TW.paid");
        }
        awaitAcknowledged();
        routes.remove("down");
        CountDownLatch bothReplay = new CountDownLatch(2);

        for (String id : List.of("one", "two")) {
            routes.add(builder -> builder.from(uri)
                    .routeId(id)
                    .process(exchange -> {
                        bothReplay.countDown();
                        bothReplay.await();
                    })
                    .process(routes.recordAs("group")));
        }

        await().until(() -> NatsKind.parked(server, name, ">").isEmpty());
        routes.close();
        assertAllArrive("group");
    }

    @Test
    void aCopyThatCanNeverBeSentRunsItsRouteNoFurther() throws Exception {
        AtomicInteger runs = new AtomicInteger();
        routes.consume("a", durable() + "maxDeliveries=2", exchange -> {
            runs.incrementAndGet();
            throw new IllegalStateException("no");
        });
        // The copy renames this header, and the message has not a byte to spare.
        Headers headers = new Headers().put("Nats-Msg-Id", "7");
        byte[] body = new byte[(int) server.client().getMaxPayload() - headers.serializedLength()];

        server.client().jetStream().publish(name + ".TW.paid", headers, body);

        await().until(() ->
                routes.health("a").getMessage().orElse("").contains("too large for the server's max_payload"));
        assertThat(routes.health("a").getState()).isEqualTo(HealthCheck.State.DOWN);
        routes.remove("a");
        assertThat(runs).hasValue(2);
        assertThat(info().getAckFloor().getStreamSequence()).isZero();
    }

    @Test
    void whileParkingFailsNothingIsAcknowledgedAndAStopLosesNothing() throws Exception {
        String uri = durable() + "maxDeliveries=1&failedQueue=f" + name;
        assertThat(refusal(() -> routes.consume("early", uri))).contains("No stream holds f" + name);
        routes.remove("early");
        server.addStream("f" + name, "f" + name + ".>");
        routes.consume("failing", uri, exchange -> {
            throw new IllegalStateException("no");
        });
        server.streams().deleteStream("f" + name);

        store("a", "TW.paid");
        awaitHealth("failing", HealthCheck.State.DOWN);
        assertThat(info().getNumAckPending()).isEqualTo(1);
        routes.remove("failing");

        routes.consume("a", durable() + "maxDeliveries=1");
        assertAllArrive("a");
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "durableName=d&", "durableName=d&pullSubscription=false&"})
    void aSuspendedRouteGoesOnWhereItWas(String mode) throws Exception {
        for (int i = 0; i < 300; i++) {
            store("a", "TW.paid");
        }
        routes.consume("a", jetStream() + mode + "tags=paid", exchange -> Thread.sleep(1));
        await().until(() -> ledger.arrivedAt("a") > 20);

        routes.context.getRouteController().suspendRoute("a");
        store("a", "TW.paid");
        routes.context.getRouteController().resumeRoute("a");

        assertAllArrive("a");
    }

    @Test
    void aLostEphemeralConsumerGoesOnAndALostDurableOneIsUnhealthy() throws Exception {
        routes.consume("ephemeral", jetStream() + "tags=paid");
        routes.consume("durable", durable() + "tags=new");
        store("ephemeral", "TW.paid");
        ledger.await("ephemeral");

        for (String consumer : server.streams().getConsumerNames(name)) {
            server.streams().deleteConsumer(name, consumer);
        }
        store("ephemeral", "TW.paid");

        assertAllArrive("ephemeral");
        awaitHealth("durable", HealthCheck.State.DOWN);
        routes.remove("ephemeral");
        assertThat(server.streams().getConsumerNames(name)).isEmpty();
    }

    @Test
    void aFilterMayCutAcrossTheStreamsSubjects() throws Exception {
        server.streams().deleteStream(name);
        server.addStream(name, name + ".TW.*", name + ".JP.*");
        routes.consume("a", jetStream() + "tags=paid");

        store(NOWHERE, "TW.new");
        store("a", "JP.paid");

        assertAllArrive("a");
    }

    @Test
    void aStreamThatIsMissingOrUnfitStopsTheStart() throws Exception {
        String other = "x" + name;
        String uri = core() + "jetstreamEnabled=true&jetstreamName=" + other;
        assertThat(refusal(() -> routes.consume("a", uri))).contains("route 'a'", "stream not found");
        routes.remove("a");

        server.streams()
                .addStream(StreamConfiguration.builder()
                        .name(other)
                        .subjects(other)
                        .retentionPolicy(RetentionPolicy.WorkQueue)
                        .build());
        assertThat(refusal(() -> routes.consume("b", uri))).contains("nothing on " + name + ".*.*");
        routes.remove("b");
        assertThat(refusal(() -> routes.consume("c", uri.replace(name + ".{region}.{tag}", other))))
                .contains("work queue", "channelMode=own");
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aRouteMaySuspendItsOwnConsumerAndNoDeliveryIsUsedUp(boolean pull) throws Exception {
        routes.consume("a", durable() + "pullSubscription=" + pull, this::suspendOnPause);
        store("a", "TW.pause");
        ledger.await("a");
        awaitAcknowledged();
        store("a", "TW.paid");
        assertThat(info().getAckFloor().getStreamSequence()).isEqualTo(1);

        ServiceHelper.resumeService(routes.context.getRoute("a").getConsumer());

        assertAllArrive("a");
        assertThat(info().getDelivered().getConsumerSequence()).isEqualTo(2);
    }

    @Test
    void aRouteThatLeavesItsThreadInterruptedIsStillAcknowledged() throws Exception {
        routes.add(builder -> builder.from(durable() + "tags=paid")
                .process(routes.recordAs("a"))
                .process(exchange -> Thread.currentThread().interrupt()));

        store("a", "TW.paid");

        awaitAcknowledged();
        assertAllArrive("a");
    }

    @Test
    void aDurableConsumerTakesOneSubject() throws Exception {
        routes.consume("a", durable().replace("{region}", "TW") + "tags=paid");

        assertThat(refusal(() -> routes.consume("b", durable().replace("{region}", "JP") + "tags=paid")))
                .contains("competes with route 'a'", "different subject");
        assertThat(info().getConsumerConfiguration().getFilterSubject()).isEqualTo(name + ".TW.paid");
    }

    @Test
    void aMessageOfTheLargestSizeIsParkedWithoutItsNote() throws Exception {
        routes.consume("a", durable() + "maxDeliveries=1&sql=body.total > 1");
        byte[] body = new byte[(int) server.client().getMaxPayload()];

        server.client().jetStream().publish(name + ".TW.paid", body);

        await().until(() -> routes.counts("a").failed() == 1);
        assertThat(server.streams().getMessage(name + "_failed", 1).getData()).isEqualTo(body);
    }

    @Test
    void aStreamThatWouldFeedOnItsOwnParkedMessagesStopsTheStart() throws Exception {
        server.streams().deleteStream(name);
        server.addStream(name, name + ".>", "selective.failed." + name + ".>");
        String uri = jetStream().replace(name + ".{region}.{tag}", "{tag}.>") + "tags=*";

        assertThat(refusal(() -> routes.consume("a", uri))).contains("Set failedQueue");
    }

    @Test
    void aWorkQueueIsNeverGivenAFilterBeyondTheEndpointsSubject() throws Exception {
        server.streams().deleteStream(name);
        server.streams()
                .addStream(StreamConfiguration.builder()
                        .name(name)
                        .subjects(name + ".TW.>", name + ".JP.>")
                        .retentionPolicy(RetentionPolicy.WorkQueue)
                        .build());
        store(NOWHERE, "TW.paid.longer");
        String uri = durable() + "discardTo=log:other";

        if (server.client().getServerInfo().isOlderThanVersion("2.10.0")) {
            assertThat(refusal(() -> routes.consume("a", uri))).contains("would delete", "Upgrade the server");
        } else {
            routes.consume("a", uri);
            awaitAcknowledged();
        }
        assertThat(server.streams().getStreamInfo(name).getStreamState().getMsgCount())
                .isEqualTo(1);
    }
}
