package io.github.camelselective.benchmarks.router;

import io.github.camelselective.component.SelectiveComponent;
import io.github.camelselective.component.router.Router;
import io.github.camelselective.index.SelectorIndex;
import io.github.camelselective.selector.Selector;
import java.lang.management.ManagementFactory;
import java.lang.ref.Reference;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.stream.IntStream;
import org.apache.camel.CamelContext;
import org.apache.camel.builder.RouteBuilder;
import org.apache.camel.impl.DefaultCamelContext;

/** What it costs to get rules in: time and memory to build a matcher, and time to subscribe one by one. */
final class SetUpCosts {
    private static final int RULES = 30_000;
    private static final int ROUTES = 3_000;
    private static final int PARTS = 4;
    private static final int BUILDING_MILLIS = 8_000;

    private interface Step {
        void take(int number) throws Exception;
    }

    private final List<Figure> figures = new ArrayList<>();

    static List<Figure> measure() throws Exception {
        SetUpCosts costs = new SetUpCosts();
        Workload workload = Marketplace.of(RULES);
        List<String> sql = workload.sql();
        List<List<String>> patterns = EventRuler.patterns(workload);
        // Both start from text. Each is built again and again, and its quickest time counts.
        costs.build(
                "index",
                () -> SelectorIndex.of(sql.stream().map(Selector::parse).toList()));
        costs.build("event-ruler", () -> EventRuler.build(patterns));
        costs.subscribe(sql);
        costs.addRoutes("warm-up", sql);
        for (String contender : List.of("router-from", "direct")) {
            costs.addRoutes(contender, sql);
            costs.startRoutes(contender, sql);
        }
        return costs.figures.stream()
                .filter(figure -> !figure.contender().equals("warm-up"))
                .toList();
    }

    private void build(String contender, Callable<Object> builder) throws Exception {
        long heap = usedHeap();
        long begun = System.nanoTime();
        double quickest = Double.MAX_VALUE;
        Object built = null;
        for (int round = 0; round < 2 || millisSince(begun) < BUILDING_MILLIS; round++) {
            // Frees the last one for the collector, so that it is no burden on the next.
            built = null;
            long start = System.nanoTime();
            built = builder.call();
            quickest = Math.min(quickest, millisSince(start));
        }
        try {
            figures.add(new Figure("build", RULES, contender, quickest, "ms"));
            figures.add(new Figure("memory", RULES, contender, (usedHeap() - heap) / 1e6, "MB"));
        } finally {
            Reference.reachabilityFence(built);
        }
    }

    private void subscribe(List<String> sql) throws Exception {
        try (CamelContext context = new DefaultCamelContext()) {
            context.start();
            Router router =
                    context.getComponent("selective", SelectiveComponent.class).router("orders");
            long heap = usedHeap();
            oneByOne(
                    "subscribe",
                    "router",
                    RULES,
                    i -> router.subscribe("s" + i, 0, Selector.parse(sql.get(i)), "direct:s" + i % 100));
            figures.add(new Figure("memory", RULES, "router", (usedHeap() - heap) / 1e6, "MB"));
        }
    }

    private void startRoutes(String contender, List<String> sql) throws Exception {
        try (CamelContext context = new DefaultCamelContext()) {
            context.setAutoStartup(false);
            RouteBuilder.addRoutes(
                    context, builder -> IntStream.range(0, ROUTES).forEach(i -> route(builder, contender, i, sql)));
            context.start();
            oneByOne(
                    "start-routes",
                    contender,
                    ROUTES,
                    i -> context.getRouteController().startRoute("s" + i));
        }
    }

    /** To add a route, Camel looks at the endpoints of every other one. {@code direct:} shows that share. */
    private void addRoutes(String contender, List<String> sql) throws Exception {
        try (CamelContext context = new DefaultCamelContext()) {
            context.start();
            oneByOne(
                    "add-routes",
                    contender,
                    ROUTES / 3,
                    i -> RouteBuilder.addRoutes(context, builder -> route(builder, contender, i, sql)));
        }
    }

    private static void route(RouteBuilder builder, String contender, int number, List<String> sql) {
        builder.from(
                        contender.equals("direct")
                                ? "direct:s" + number
                                : "selective:router:orders?sql=" + sql.get(number))
                .routeId("s" + number)
                .process(exchange -> {});
    }

    /** Notes the time so far after each quarter. */
    private void oneByOne(String measure, String contender, int count, Step step) throws Exception {
        long start = System.nanoTime();
        for (int done = 1; done <= count; done++) {
            step.take(done - 1);
            if (done % (count / PARTS) == 0) {
                figures.add(new Figure(measure, done, contender, millisSince(start), "ms"));
            }
        }
    }

    private static double millisSince(long start) {
        return (System.nanoTime() - start) / 1e6;
    }

    private static long usedHeap() {
        System.gc();
        System.gc();
        return ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed();
    }
}
