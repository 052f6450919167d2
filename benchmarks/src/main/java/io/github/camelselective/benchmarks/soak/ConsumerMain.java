package io.github.camelselective.benchmarks.soak;

import com.sun.management.UnixOperatingSystemMXBean;
import io.github.camelselective.component.EndpointCounts;
import io.github.camelselective.component.SelectiveComponent;
import io.github.camelselective.testkit.Loopback;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.lang.management.ManagementFactory;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Executors;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.apache.activemq.artemis.api.core.client.ActiveMQClient;
import org.apache.activemq.artemis.jms.client.ActiveMQConnectionFactory;
import org.apache.camel.CamelContext;
import org.apache.camel.Exchange;
import org.apache.camel.builder.RouteBuilder;
import org.apache.camel.component.jms.JmsComponent;
import org.apache.camel.component.springrabbit.SpringRabbitMQComponent;
import org.apache.camel.impl.DefaultCamelContext;
import org.springframework.amqp.rabbit.connection.CachingConnectionFactory;

/** A consumer's JVM. Its routes append to a journal, and it answers each byte of input with a line of measurements. */
final class ConsumerMain {
    /** Each run of a route is two ints: the id, and 0 for the rule tw or 1 for jp. */
    static final int ENTRY_BYTES = 8;

    /** While a file of this name is beside the journal, the routes' target is down. */
    static final String DOWN = "down";

    private static final int CONCURRENCY = 8;

    private static volatile boolean down;

    private ConsumerMain() {}

    /** Takes the broker's kind, its ports, the rule file or {@code filter}, the journal, and the rules to consume by. */
    public static void main(String[] arguments) {
        // Unbuffered, so what a route has done is with the operating system before the message is acknowledged.
        try (OutputStream journal = new FileOutputStream(arguments[3], true)) {
            CamelContext context = new DefaultCamelContext();
            List<String> addresses = Stream.of(arguments[1].split(",", -1))
                    .map(port -> Loopback.HOST + ":" + port)
                    .toList();
            String uri = arguments[0].equals("artemis") ? jms(context, addresses) : rabbit(context, addresses);
            for (String rule : List.of(arguments).subList(4, arguments.length)) {
                addRoute(context, uri, arguments[2], Place.valueOf(rule), journal);
            }
            Path flag = Path.of(arguments[3]).resolveSibling(DOWN);
            var unused = Executors.newSingleThreadScheduledExecutor()
                    .scheduleWithFixedDelay(() -> down = Files.exists(flag), 0, 50, TimeUnit.MILLISECONDS);
            context.start();
            while (System.in.read() >= 0) {
                System.out.println(measure(context));
            }
        } catch (Exception e) {
            org.slf4j.LoggerFactory.getLogger(ConsumerMain.class).error("The consumer ends", e);
        } finally {
            Runtime.getRuntime().halt(1);
        }
    }

    private static String jms(CamelContext context, List<String> addresses) {
        ActiveMQClient.injectPools(
                fixedPool(2 * CONCURRENCY), started(new ScheduledThreadPoolExecutor(2)), fixedPool(CONCURRENCY));
        context.addComponent(
                "jms", JmsComponent.jmsComponent(new ActiveMQConnectionFactory("tcp://" + addresses.get(0))));
        return "jms:queue:" + Order.QUEUE + "?recoveryInterval=1000&concurrentConsumers=" + CONCURRENCY;
    }

    private static String rabbit(CamelContext context, List<String> addresses) {
        CachingConnectionFactory factory = new CachingConnectionFactory(Loopback.HOST);
        factory.setAddresses(String.join(",", addresses));
        // The client's own pool has a thread for each core, whatever concurrentConsumers says.
        factory.setExecutor(fixedPool(3 * CONCURRENCY));
        SpringRabbitMQComponent component = new SpringRabbitMQComponent();
        component.setConnectionFactory(factory);
        context.addComponent("spring-rabbitmq", component);
        return "spring-rabbitmq:default?queues=" + Order.QUEUE + "&autoDeclare=false&arg.queue.x-queue-type=quorum"
                + "&prefetchCount=20&concurrentConsumers=" + CONCURRENCY;
    }

    /** Artemis's own pools swing by ten threads with the load, which would hide a leak or look like one. */
    private static ThreadPoolExecutor fixedPool(int size) {
        return started(new ThreadPoolExecutor(size, size, 0, TimeUnit.SECONDS, new LinkedBlockingQueue<>()));
    }

    private static <T extends ThreadPoolExecutor> T started(T pool) {
        pool.prestartAllCoreThreads();
        return pool;
    }

    private static void addRoute(CamelContext context, String uri, String rules, Place rule, OutputStream journal)
            throws Exception {
        RouteBuilder.addRoutes(context, builder -> {
            if (rules.equals("filter")) {
                builder.from(uri)
                        .filter(exchange -> Order.of(idOf(exchange)).owner() == rule)
                        .process(exchange -> handle(exchange, rule, journal));
            } else {
                builder.from("selective:" + uri + "&maxDeliveries=" + Order.MAX_DELIVERIES + "&rule=" + rule.label()
                                + "&ruleSet=file:" + Path.of(rules))
                        .process(exchange -> handle(exchange, rule, journal));
            }
        });
    }

    private static int idOf(Exchange exchange) {
        return Order.intactId(
                exchange.getIn().getHeader(Order.ID), exchange.getIn().getBody(String.class));
    }

    private static void handle(Exchange exchange, Place rule, OutputStream journal) throws IOException {
        if (down) {
            throw new IOException("The target is down");
        }
        int id = idOf(exchange);
        journal.write(ByteBuffer.allocate(ENTRY_BYTES)
                .putInt(id)
                .putInt(rule == Place.TW ? 0 : 1)
                .array());
        if (Order.of(id).poison()) {
            throw new IllegalStateException("Order " + id + " always fails");
        }
    }

    private static String measure(CamelContext context) {
        System.gc();
        // What the collection left, without what the routes have allocated since.
        long heap = ManagementFactory.getMemoryPoolMXBeans().stream()
                .filter(pool -> pool.getType() == java.lang.management.MemoryType.HEAP)
                .mapToLong(pool -> pool.getCollectionUsage().getUsed())
                .sum();
        long files = ManagementFactory.getOperatingSystemMXBean() instanceof UnixOperatingSystemMXBean unix
                ? unix.getOpenFileDescriptorCount()
                : 0;
        long handedOn = context.getComponent("selective", SelectiveComponent.class).counts().stream()
                .mapToLong(EndpointCounts::handedOn)
                .sum();
        return heap / 1_024 + " " + ManagementFactory.getThreadMXBean().getThreadCount() + " " + files + " " + handedOn;
    }
}
