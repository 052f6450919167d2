package io.github.camelselective.benchmarks.router;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.openjdk.jmh.results.RunResult;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.RunnerException;
import org.openjdk.jmh.runner.options.ChainedOptionsBuilder;
import org.openjdk.jmh.runner.options.OptionsBuilder;
import org.openjdk.jmh.runner.options.VerboseMode;

/**
 * Runs all of the router's benchmarks, prints each figure beside its best peer's, and writes them as the CSV that
 * {@code scripts/router_chart.py} draws.
 */
public final class RouterReport {
    private static final List<String> PARTS = List.of("orders", "hostile", "delivery", "set-up");
    private static final Map<String, List<String>> PEERS = Map.of(
            "orders", List.of("event-ruler", "artemis", "rocketmq"),
            "hostile", List.of("scan"),
            "delivery", List.of("dynamic-router"),
            "build", List.of("event-ruler"),
            "memory", List.of("event-ruler"),
            "add-routes", List.of("direct"),
            "start-routes", List.of("direct"));

    private RouterReport() {}

    public static void main(String[] args) throws Exception {
        List<String> parts = args.length > 1 ? List.of(args).subList(1, args.length) : PARTS;
        if (args.length == 0 || !PARTS.containsAll(parts)) {
            System.err.println("Usage: RouterReport OUTPUT.csv [PART...], where a part is one of " + PARTS);
            System.exit(2);
        }
        List<String> lines = new ArrayList<>(List.of(Figure.CSV_HEADER));
        for (String part : parts) {
            List<Figure> figures = measure(part);
            for (Figure figure : figures) {
                lines.add(figure.csv());
                System.out.printf(
                        Locale.ROOT,
                        "%-13s %,8d  %-15s %,12.2f %-3s%s%n",
                        figure.measure(),
                        figure.rules(),
                        figure.contender(),
                        figure.value(),
                        figure.unit(),
                        ratio(figure, figures));
            }
            Files.write(Path.of(args[0]), lines);
        }
    }

    private static List<Figure> measure(String part) throws Exception {
        List<Figure> figures = new ArrayList<>();
        switch (part) {
            case "orders" -> {
                figures.addAll(run(part, matching(part)));
                // At this size event-ruler takes minutes and gigabytes to build.
                figures.addAll(run(
                        part,
                        matching(part)
                                .param("rules", "300000")
                                .param("contender", "index", "index-camel", "rocketmq")));
            }
            case "hostile" ->
                figures.addAll(run(
                        part,
                        matching(part)
                                .param("rules", "30", "300", "3000", "30000")
                                .param("contender", "index", "scan")));
            case "delivery" ->
                figures.addAll(run(part, new OptionsBuilder().include(DeliveryBenchmark.class.getName())));
            default -> figures.addAll(SetUpCosts.measure());
        }
        figures.sort(Comparator.comparing(Figure::measure).thenComparingInt(Figure::rules));
        return figures;
    }

    private static ChainedOptionsBuilder matching(String workload) {
        return new OptionsBuilder().include(MatchBenchmark.class.getName()).param("workload", workload);
    }

    /** Takes the median of the iterations, which one hiccup of the machine does not move. */
    private static List<Figure> run(String measure, ChainedOptionsBuilder options) throws RunnerException {
        List<Figure> figures = new ArrayList<>();
        for (RunResult result : new Runner(options.shouldFailOnError(true)
                        .verbosity(VerboseMode.SILENT)
                        .build())
                .run()) {
            figures.add(new Figure(
                    measure,
                    Integer.parseInt(result.getParams().getParam("rules")),
                    result.getParams().getParam("contender"),
                    result.getPrimaryResult().getStatistics().getPercentile(50),
                    "us"));
        }
        return figures;
    }

    private static String ratio(Figure figure, List<Figure> figures) {
        List<String> peers = PEERS.getOrDefault(figure.measure(), List.of());
        return figures.stream()
                .filter(peer -> peer.measure().equals(figure.measure()) && peer.rules() == figure.rules())
                .filter(peer -> peers.contains(peer.contender()) && !peers.contains(figure.contender()))
                .min(Comparator.comparingDouble(Figure::value))
                .map(best -> String.format(
                        Locale.ROOT, " %s takes %.1f times that", best.contender(), best.value() / figure.value()))
                .orElse("");
    }
}
