package io.github.camelselective.benchmarks.router;

import io.github.camelselective.component.SelectiveComponent;
import io.github.camelselective.selector.Selector;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import org.apache.camel.CamelContext;
import org.apache.camel.Exchange;
import org.apache.camel.Message;
import org.apache.camel.Producer;
import org.apache.camel.ProducerTemplate;
import org.apache.camel.builder.RouteBuilder;
import org.apache.camel.component.dynamicrouter.control.DynamicRouterControlMessage;
import org.apache.camel.impl.DefaultCamelContext;
import org.apache.camel.support.DefaultExchange;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;
import org.openjdk.jmh.annotations.Warmup;

/**
 * The time to route one message of the orders workload, from a {@code direct:} route to the route of every subscriber
 * that wants it.
 */
@State(Scope.Thread)
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.MICROSECONDS)
@Warmup(iterations = 7, time = 1)
@Measurement(iterations = 5, time = 600, timeUnit = TimeUnit.MILLISECONDS)
@Fork(
        value = 1,
        jvmArgsAppend = {"-Xms1g", "-Xmx1g", "-XX:+UseParallelGC"})
public class DeliveryBenchmark {
    private static final String ROUTER = "selective:router:orders";

    @Param("300")
    public int rules;

    /** {@code router} and {@code dynamic-router} send to {@code direct:} routes; {@code router-from} has them subscribe. */
    @Param({"router", "router-from", "dynamic-router"})
    public String contender = "";

    private final CamelContext context = new DefaultCamelContext();
    private final List<Message> messages = new ArrayList<>();
    private final BitSet reached = new BitSet();
    private Producer entry;
    private int round;

    @Setup
    public void setUp() throws Exception {
        Workload workload = Marketplace.of(rules);
        List<String> sql = workload.sql();
        List<Selector> selectors = sql.stream().map(Selector::parse).toList();
        RouteBuilder.addRoutes(context, builder -> {
            builder.from("direct:in")
                    .to(
                            contender.equals("dynamic-router")
                                    ? "dynamic-router:orders?recipientMode=allMatch&cacheSize=1000"
                                    : ROUTER + "?match=all&otherwise=log:unmatched?level=OFF");
            for (int i = 0; i < rules; i++) {
                int rule = i;
                builder.from(contender.equals("router-from") ? ROUTER + "?sql=" + sql.get(i) : "direct:s" + i)
                        .process(exchange -> reached.flip(rule));
            }
        });
        context.start();
        try (ProducerTemplate template = context.createProducerTemplate()) {
            for (int i = 0; i < rules; i++) {
                if (contender.equals("router")) {
                    context.getComponent("selective", SelectiveComponent.class)
                            .router("orders")
                            .subscribe("s" + i, 0, selectors.get(i), "direct:s" + i);
                } else if (contender.equals("dynamic-router")) {
                    template.sendBody("dynamic-router-control:subscribe", subscription(i, workload));
                }
            }
        }
        entry = context.getEndpoint("direct:in").createProducer();
        entry.start();
        for (Map<String, Object> headers : workload.messages()) {
            Message message = new DefaultExchange(context).getIn();
            message.setHeaders(headers);
            message.setBody("order");
            messages.add(message);
        }
        for (Map<String, Object> headers : workload.messages()) {
            reached.clear();
            if (route().isFailed()
                    || !reached.stream().boxed().toList().equals(Matchers.expected(selectors, headers))) {
                throw new IllegalStateException(contender + " has other matches for " + headers);
            }
        }
    }

    private static DynamicRouterControlMessage subscription(int rule, Workload workload) {
        return DynamicRouterControlMessage.Builder.newBuilder()
                .subscribeChannel("orders")
                .subscriptionId("s" + rule)
                .priority(rule)
                .destinationUri("direct:s" + rule)
                .expressionLanguage("simple")
                .predicate(workload.subscriptions().get(rule).stream()
                        .sorted(Comparator.comparing(clause -> clause.op() != Clause.Op.ANY))
                        .map(Clause::simple)
                        .collect(Collectors.joining(" && ")))
                .build();
    }

    @Benchmark
    public Exchange route() throws Exception {
        Exchange exchange = new DefaultExchange(context);
        exchange.getIn().copyFrom(messages.get(round++ & (Workload.MESSAGES - 1)));
        entry.process(exchange);
        return exchange;
    }

    @TearDown
    public void tearDown() {
        context.stop();
    }
}
