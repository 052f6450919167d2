package io.github.camelselective.benchmarks.router;

import io.github.camelselective.benchmarks.router.Clause.Op;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;

/**
 * The "orders" workload. A hundred subscriptions watch the whole marketplace. The rest are scoped to a merchant, a
 * product line or a price band, and narrow as they multiply, so that a message matches 15 to 20 at any size.
 */
final class Marketplace {
    private static final List<String> TAGS = List.of("created", "paid", "packed", "shipped", "delivered", "refunded");
    private static final List<String> REGIONS =
            List.of("eu-west", "eu-north", "us-east", "us-west", "latam", "apac", "india", "africa");
    private static final List<String> CHANNELS = List.of("web", "app", "store", "partner");
    private static final List<String> CURRENCIES = List.of("EUR", "USD", "GBP", "JPY", "INR");
    private static final List<String> COUPONS = List.of("WELCOME", "SPRING", "LOYAL", "STAFF");
    private static final List<String> CATEGORIES =
            List.of("books toys garden grocery fashion shoes audio phones sports beauty tools pets".split(" ", -1));
    private static final int MAX_AMOUNT = 1_000_000;
    private static final int MARKETPLACE_WIDE = 100;
    private static final int SUBSCRIPTIONS_PER_MERCHANT = 28;

    private final Random random;
    private final int wide;
    private final int merchants;

    private Marketplace(int subscriptions, long seed) {
        this.random = new Random(seed);
        this.wide = Math.min(MARKETPLACE_WIDE, subscriptions / 3);
        this.merchants = Math.max(3, (subscriptions - wide) / SUBSCRIPTIONS_PER_MERCHANT);
    }

    static Workload of(int size) {
        return Workload.of(size, new Marketplace(size, 1)::subscription, new Marketplace(size, 2)::message);
    }

    private List<Clause> subscription(int number) {
        List<Clause> clauses = number < wide ? marketplaceWide() : scoped();
        return sample(clauses, clauses.size());
    }

    private List<Clause> marketplaceWide() {
        List<Clause> clauses = new ArrayList<>(List.of(tags()));
        if (random.nextDouble() < 0.1) {
            Clause large = Clause.of("amount", Op.GE, (80 + random.nextInt(19)) * 10_000);
            clauses.add(Clause.any(List.of(Clause.of("vip", Op.EQ, true), large)));
        } else {
            clauses.addAll(refinements(pick(List.of(1, 2, 2, 3))));
        }
        return clauses;
    }

    private List<Clause> scoped() {
        double kind = random.nextDouble();
        if (kind < 0.08) {
            int width = MAX_AMOUNT / (2 * merchants);
            int low = random.nextInt(MAX_AMOUNT - width);
            return List.of(tags(), Clause.of("amount", Op.BETWEEN, low, low + width));
        }
        List<Clause> clauses = new ArrayList<>();
        if (kind < 0.68) {
            clauses.add(Clause.of("merchant", Op.EQ, merchant()));
        } else if (kind < 0.78) {
            clauses.add(new Clause(
                    "merchant",
                    Op.IN,
                    Stream.generate(this::merchant).limit(3).distinct().sorted().toList()));
        } else if (kind < 0.95) {
            clauses.add(Clause.of("sku", Op.PREFIX, productLine()));
        } else {
            clauses.add(Clause.any(
                    List.of(Clause.of("merchant", Op.EQ, merchant()), Clause.of("sku", Op.PREFIX, productLine()))));
        }
        if (random.nextDouble() < 0.85) {
            clauses.add(tags());
        }
        clauses.addAll(refinements(pick(List.of(0, 1, 1, 2))));
        return clauses;
    }

    private Clause tags() {
        List<String> tags = sample(TAGS, pick(List.of(1, 2, 2, 3, 3, 4)));
        return new Clause("tag", tags.size() == 1 ? Op.EQ : Op.IN, tags);
    }

    /** Common conditions, each on a different header. */
    private List<Clause> refinements(int count) {
        int low = random.nextInt(60) * 10_000;
        List<List<Clause>> groups = List.of(
                List.of(
                        Clause.of("amount", Op.GE, low),
                        Clause.of("amount", Op.LT, low + 300_000),
                        Clause.of("amount", Op.BETWEEN, low, low + 400_000)),
                List.of(
                        Clause.of("region", Op.EQ, pick(REGIONS)),
                        new Clause("region", Op.IN, sample(REGIONS, 3)),
                        new Clause("region", Op.NOT_IN, sample(REGIONS, 2))),
                List.of(Clause.of("channel", pick(List.of(Op.EQ, Op.EQ, Op.NE)), pick(CHANNELS))),
                List.of(
                        Clause.of("category", Op.EQ, pick(CATEGORIES)),
                        new Clause("category", Op.IN, sample(CATEGORIES, 4))),
                List.of(Clause.of("vip", Op.EQ, true), Clause.of("quantity", Op.GE, 2 + random.nextInt(6))),
                List.of(
                        Clause.of("currency", Op.EQ, pick(CURRENCIES)),
                        Clause.of("coupon", pick(List.of(Op.IS_NULL, Op.NOT_NULL)))));
        return sample(groups, count).stream().map(this::pick).toList();
    }

    private Map<String, Object> message(int number) {
        Map<String, Object> headers = new HashMap<>();
        headers.put("orderId", "o-" + padded(number, 7));
        headers.put("tag", pick(TAGS));
        headers.put("region", pick(REGIONS));
        headers.put("channel", pick(CHANNELS));
        headers.put("category", pick(CATEGORIES));
        headers.put("merchant", merchant());
        headers.put("sku", productLine() + padded(random.nextInt(1000), 3));
        headers.put("amount", random.nextInt(MAX_AMOUNT));
        headers.put("currency", pick(CURRENCIES));
        headers.put("quantity", 1 + random.nextInt(10));
        headers.put("vip", random.nextDouble() < 0.15);
        if (random.nextDouble() < 0.3) {
            headers.put("coupon", pick(COUPONS));
        }
        return headers;
    }

    private String merchant() {
        return "m-" + padded(random.nextInt(merchants), 5);
    }

    private String productLine() {
        return "P" + padded(random.nextInt(2 * merchants), 5) + "-";
    }

    private static String padded(int number, int width) {
        String digits = Integer.toString(number);
        return "0".repeat(Math.max(0, width - digits.length())) + digits;
    }

    private <T> T pick(List<T> items) {
        return items.get(random.nextInt(items.size()));
    }

    private <T> List<T> sample(List<T> items, int count) {
        List<T> shuffled = new ArrayList<>(items);
        Collections.shuffle(shuffled, random);
        return List.copyOf(shuffled.subList(0, count));
    }
}
