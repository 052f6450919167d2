package io.github.camelselective.benchmarks;

import static java.util.Objects.requireNonNull;

import io.github.camelselective.rules.Rule;
import io.github.camelselective.rules.RuleSet;
import io.github.camelselective.selector.Selector;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.apache.camel.CamelContext;
import org.apache.camel.Processor;
import org.apache.camel.builder.RouteBuilder;
import org.apache.camel.impl.DefaultCamelContext;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A Camel context with one route that counts what it is given, for timing a consumer on a real broker. */
final class Consumers implements AutoCloseable {
    static final String BODY = "x".repeat(2_048);
    static final RuleSet RULES = RuleSet.of(
            List.of(new Rule("tw", Selector.parse("region = 'TW'")), new Rule("jp", Selector.parse("region = 'JP'"))));

    final CamelContext context = new DefaultCamelContext();
    private final java.util.concurrent.Semaphore arrived = new java.util.concurrent.Semaphore(0);
    private volatile CountDownLatch open = new CountDownLatch(0);

    Consumers() {
        ((ch.qos.logback.classic.Logger) LoggerFactory.getLogger(Logger.ROOT_LOGGER_NAME))
                .setLevel(ch.qos.logback.classic.Level.ERROR);
        context.getRegistry().bind("rules", RULES);
    }

    /** Messages of which every twentieth is for TW, the last among them. */
    static List<Map<String, String>> fivePercentWanted(int count) {
        return IntStream.rangeClosed(1, count)
                .mapToObj(i -> Map.of("region", i % 20 == 0 ? "TW" : "r" + i % 20))
                .toList();
    }

    static List<Map<String, String>> allWanted(int count) {
        return Collections.nCopies(count, Map.of("region", "TW"));
    }

    /** With {@code filtering}, the route itself drops what is not for TW. */
    void start(String uri, boolean filtering) throws Exception {
        Processor count = exchange -> {
            open.await();
            // As any route would, it reads the message.
            requireNonNull(exchange.getIn().getHeader("region"));
            requireNonNull(exchange.getIn().getBody());
            arrived.release();
        };
        RouteBuilder.addRoutes(context, builder -> {
            var route = builder.from(uri);
            if (filtering) {
                route.filter(builder.header("region").isEqualTo("TW")).process(count);
            } else {
                route.process(count);
            }
        });
        context.start();
    }

    /** Holds the route at its next message, so that a backlog can be sent outside the timing. */
    void hold() {
        open = new CountDownLatch(1);
    }

    void await(int messages) throws InterruptedException {
        open.countDown();
        if (!arrived.tryAcquire(messages, 2, TimeUnit.MINUTES) || arrived.availablePermits() != 0) {
            throw new IllegalStateException(
                    "Expected " + messages + " messages, and " + arrived.availablePermits() + " are over");
        }
    }

    @Override
    public void close() {
        context.stop();
    }
}
