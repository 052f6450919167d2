package io.github.camelselective.benchmarks.router;

import io.github.camelselective.benchmarks.router.Clause.Op;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;

/**
 * A workload that suits no index: 200 header names, no equality to file a rule under, and values so skewed that about
 * one rule in fifteen matches each message.
 */
final class Hostile {
    private static final int NUMBERS = 120;
    private static final int TEXTS = 80;
    private static final int MAX_NUMBER = 100_000;
    private static final int WORDS = 500;

    private final Random random;

    private Hostile(long seed) {
        this.random = new Random(seed);
    }

    static Workload of(int size) {
        Hostile rules = new Hostile(1);
        Hostile messages = new Hostile(2);
        return Workload.of(size, number -> rules.subscription(), number -> messages.message());
    }

    private List<Clause> subscription() {
        return Stream.generate(this::clause).limit(2 + random.nextInt(3)).toList();
    }

    private Clause clause() {
        double kind = random.nextDouble();
        if (kind < 0.45) {
            int low = skewed(MAX_NUMBER);
            return switch (random.nextInt(3)) {
                case 0 -> Clause.of(numberHeader(), Op.GE, low);
                case 1 -> Clause.of(numberHeader(), Op.LT, low);
                default -> Clause.of(numberHeader(), Op.BETWEEN, low, low + random.nextInt(MAX_NUMBER / 2));
            };
        }
        if (kind < 0.65) {
            return new Clause(
                    textHeader(),
                    Op.NOT_IN,
                    Stream.generate(this::word).limit(2 + random.nextInt(10)).toList());
        }
        return kind < 0.8
                ? contains()
                : Clause.any(Stream.generate(this::alternative)
                        .limit(8 + random.nextInt(17))
                        .toList());
    }

    private Clause alternative() {
        int low = skewed(MAX_NUMBER);
        return random.nextInt(4) == 0
                ? contains()
                : Clause.of(numberHeader(), Op.BETWEEN, low, low + random.nextInt(MAX_NUMBER / 50));
    }

    private Clause contains() {
        return Clause.of(textHeader(), Op.CONTAINS, word().substring(2, 4));
    }

    private Map<String, Object> message() {
        Map<String, Object> headers = new HashMap<>();
        for (int i = 0; i < NUMBERS + TEXTS; i++) {
            if (random.nextInt(5) > 0) {
                headers.put("h" + i, i < NUMBERS ? (Object) skewed(MAX_NUMBER) : word());
            }
        }
        return headers;
    }

    private String numberHeader() {
        return "h" + random.nextInt(NUMBERS);
    }

    private String textHeader() {
        return "h" + (NUMBERS + random.nextInt(TEXTS));
    }

    private String word() {
        return Long.toString((skewed(WORDS) + 1) * 0x9E3779B97F4AL, 26);
    }

    /** Half of the draws fall in the lowest eighth. */
    private int skewed(int bound) {
        return (int) (bound * Math.pow(random.nextDouble(), 3));
    }
}
