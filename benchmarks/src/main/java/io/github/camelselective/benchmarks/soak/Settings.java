package io.github.camelselective.benchmarks.soak;

import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * The command line.
 *
 * @param sendingTime when it is up, the run accounts for what it has sent so far
 * @param patience how long nothing may arrive before the rest counts as lost
 * @param stockFilter whether the consumers use Camel's {@code filter()} instead, which shows the accounting fail
 */
record Settings(
        String broker,
        int messages,
        int faults,
        Duration sendingTime,
        Duration patience,
        boolean stockFilter,
        Path folder) {

    static Settings parse(List<String> arguments) {
        if (arguments.size() % 2 == 0 || !List.of("artemis", "rabbitmq").contains(arguments.get(0))) {
            throw new IllegalArgumentException("Give artemis or rabbitmq, then options, each with its value.");
        }
        Map<String, String> options = new HashMap<>(Map.of(
                "--messages", "1000000",
                "--faults", "60",
                "--minutes", "1440",
                "--patience", "240",
                "--consumer", "selective",
                "--folder", "target/soak-" + arguments.get(0) + "-" + System.currentTimeMillis()));
        for (int i = 1; i < arguments.size(); i += 2) {
            if (options.replace(arguments.get(i), arguments.get(i + 1)) == null) {
                throw new IllegalArgumentException(
                        "There is no option " + arguments.get(i) + ". Use one of " + options.keySet() + ".");
            }
        }
        if (!List.of("selective", "filter").contains(options.get("--consumer"))) {
            throw new IllegalArgumentException("--consumer is selective or filter.");
        }
        return new Settings(
                arguments.get(0),
                number(options, "--messages", 1),
                number(options, "--faults", 0),
                Duration.ofMinutes(number(options, "--minutes", 1)),
                Duration.ofSeconds(number(options, "--patience", 1)),
                "filter".equals(options.get("--consumer")),
                Path.of(options.getOrDefault("--folder", "")).toAbsolutePath());
    }

    private static int number(Map<String, String> options, String name, int least) {
        String text = options.getOrDefault(name, "");
        if (!text.matches("\\d{1,7}") || Integer.parseInt(text) < least) {
            throw new IllegalArgumentException(name + " takes a whole number from " + least + " to 9999999.");
        }
        return Integer.parseInt(text);
    }
}
