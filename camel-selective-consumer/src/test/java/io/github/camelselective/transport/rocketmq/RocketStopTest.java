package io.github.camelselective.transport.rocketmq;

import static io.github.camelselective.Routes.await;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.camelselective.Routes;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.FutureTask;
import java.util.concurrent.Semaphore;
import org.apache.camel.SuspendableService;
import org.apache.camel.impl.engine.DefaultShutdownStrategy;
import org.apache.camel.spi.RouteStartupOrder;
import org.apache.rocketmq.common.MixAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RocketStopTest extends OnRocket {
    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void suspendingAndStoppingInABacklogLoseNothingAndUseUpNoAttempt(boolean ordered) throws Exception {
        Semaphore permits = new Semaphore(0);
        publish(ledger.expect(100, "a", Map.of()));
        routes.consume("a", member() + "maxDeliveries=1&ordered=" + ordered, exchange -> permits.acquire());
        int busy = ordered ? 1 : 20;
        SuspendableService consumer =
                (SuspendableService) routes.context.getRoute("a").getConsumer();

        for (int round = 1; round <= 2; round++) {
            await().until(() -> permits.getQueueLength() == busy);
            consumer.suspend();
            permits.release(busy);
            long done = (long) round * busy;
            await().during(Duration.ofMillis(200))
                    .until(() -> routes.counts("a").selected() == done);
            assertThat(permits.hasQueuedThreads()).isFalse();
            if (round == 1) {
                consumer.resume();
            }
        }
        routes.context.getRouteController().stopRoute("a");
        permits.release(1_000);
        routes.context.getRouteController().startRoute("a");

        ledger.await("a");
        ledger.assertBalancedAtLeastOnce();
        assertThat(ledger.duplicates()).isLessThanOrEqualTo(ordered ? 0 : busy);
        assertThat(rocket.broker().stored(MixAll.getDLQTopic(name))).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aMessageWhoseRouteIsCutOffComesAgain(boolean ordered) throws Exception {
        CountDownLatch entered = new CountDownLatch(1);
        routes.consume("stuck", member() + "maxDeliveries=1&ordered=" + ordered, exchange -> {
            entered.countDown();
            new CountDownLatch(1).await();
        });
        publish("a", Map.of());
        await().until(() -> entered.getCount() == 0);

        routes.context.getRoute("stuck").getConsumer().stop();

        assertComesAgain(ordered);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aMessageThatIsCutOffOnAnotherThreadComesAgain(boolean ordered) throws Exception {
        CountDownLatch entered = new CountDownLatch(1);
        CountDownLatch end = new CountDownLatch(1);
        routes.add(builder -> builder.from(member() + "maxDeliveries=1&ordered=" + ordered)
                .routeId("stuck")
                .threads(1)
                .process(exchange -> {
                    entered.countDown();
                    end.await();
                }));
        publish("a", Map.of());
        await().until(() -> entered.getCount() == 0);

        try {
            routes.context.getRoute("stuck").getConsumer().stop();
            assertComesAgain(ordered);
        } finally {
            end.countDown();
        }
    }

    @Test
    void aMessageThatAForcedShutdownRejectsComesAgain() throws Exception {
        CountDownLatch entered = new CountDownLatch(1);
        CountDownLatch forced = new CountDownLatch(1);
        // Camel rejects the exchanges of all routes at once, and then stops their consumers one by one.
        Routes ending = new Routes(context -> context.setShutdownStrategy(new DefaultShutdownStrategy(context) {
            @Override
            protected void shutdownRoutesNow(List<RouteStartupOrder> order) {
                forced.countDown();
                await().until(() -> context.getInflightRepository().size() == 0);
                super.shutdownRoutesNow(order);
            }
        }));
        try (ending) {
            ending.context.getShutdownStrategy().setTimeout(1);
            ending.consume("stuck", member() + "maxDeliveries=1", exchange -> {
                entered.countDown();
                forced.await();
            });
            publish("a", Map.of());
            await().until(() -> entered.getCount() == 0);
        }

        assertComesAgain(false);
    }

    private void assertComesAgain(boolean ordered) throws Exception {
        assertThat(rocket.broker().stored(MixAll.getDLQTopic(name))).isEmpty();
        routes.consume("a", member() + "ordered=" + ordered);
        assertArrived("a");
    }

    @Test
    void restartingARouteLeaksNoThreads() throws Exception {
        // The broker's threads and the client's are in different groups, as a thread inherits its creator's.
        String consumer = member() + "sql=region = 'TW'";
        ThreadGroup group = new ThreadGroup("restarts");
        FutureTask<Object> restarts = new FutureTask<>(() -> {
            try (Routes own = new Routes()) {
                own.add(builder -> builder.from(consumer).routeId("a").process(routes.recordAs("a")));
                own.add(builder -> builder.from("direct:in").routeId("b").to(topic() + "tags=*"));
                for (int i = 0; i < 3; i++) {
                    own.send("direct:in", ledger.expect("a", Map.of("region", "TW")));
                    ledger.await("a");
                    own.context.getRouteController().stopAllRoutes();
                    own.context.getRouteController().startAllRoutes();
                }
                return group.activeCount();
            }
        });
        new Thread(group, restarts).start();

        assertThat((Integer) restarts.get()).isGreaterThan(10);
        await().untilAsserted(() -> assertThat(Thread.getAllStackTraces().keySet())
                .filteredOn(thread -> group.equals(thread.getThreadGroup()))
                .extracting(Thread::getName)
                .isEmpty());
    }
}
