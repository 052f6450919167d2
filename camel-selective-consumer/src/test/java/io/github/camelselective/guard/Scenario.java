package io.github.camelselective.guard;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.jspecify.annotations.Nullable;

/** What one seed throws at a consumer. Times are milliseconds on a virtual clock. */
final class Scenario {
    static final long LONGEST_PAUSE = 100;

    /**
     * One message.
     *
     * @param hiccups how many of its first runs fail although the target is up; fewer than {@code maxDeliveries}
     */
    record Message(int id, @Nullable String key, long sentAt, boolean poison, int hiccups) {}

    private record Downtime(long from, long until) {}

    final Random random;
    final RetryPolicy policy;
    final int threads;
    final List<Message> messages = new ArrayList<>();
    final List<Long> crashes = new ArrayList<>();
    private final List<Downtime> downtimes = new ArrayList<>();

    Scenario(long seed, OnFailure onFailure) {
        // The first numbers of neighbouring seeds are alike.
        random = new Random(seed * 0x9E3779B97F4A7C15L);
        policy = new RetryPolicy(oneOf(1, 2, 5, 5), onFailure, 10, LONGEST_PAUSE, oneOf(1, 3, 3, 3, 5));
        threads = random.nextBoolean() ? 1 : 1 + random.nextInt(20);
        long end = addMessages(onFailure == OnFailure.HOLD ? 0 : oneOf(0, 0, 5, 30));
        long time = 0;
        for (int outages = random.nextInt(3); outages > 0; outages--) {
            time += random.nextLong(end / 2 + 1);
            for (int flaps = oneOf(0, 0, 1, 4); flaps >= 0; flaps--) {
                long until = time + 1 + random.nextInt(oneOf(100, 3_000, 3_000));
                downtimes.add(new Downtime(time, until));
                time = until + 1 + random.nextInt(oneOf(30, 500));
            }
        }
        for (int left = oneOf(0, 0, 1, 3); left > 0; left--) {
            crashes.add(random.nextLong(Math.max(end, time) + 1));
        }
    }

    /** Returns when the last is sent. */
    private long addMessages(int percentPoison) {
        int gap = oneOf(1, 20, 400);
        int keys = oneOf(0, 0, 1, 3, 30);
        int percentKeyed = oneOf(100, 100, 50);
        int percentHiccups = oneOf(0, 20);
        long time = 0;
        for (int id = 0, count = 5 + random.nextInt(40); id < count; id++) {
            time += random.nextInt(gap);
            messages.add(new Message(
                    id,
                    keys > 0 && random.nextInt(100) < percentKeyed ? "k" + random.nextInt(keys) : null,
                    time,
                    random.nextInt(100) < percentPoison,
                    random.nextInt(100) < percentHiccups ? random.nextInt(policy.maxDeliveries()) : 0));
        }
        return time;
    }

    boolean isDown(long time) {
        for (Downtime downtime : downtimes) {
            if (time >= downtime.from && time < downtime.until) {
                return true;
            }
        }
        return false;
    }

    /** From then on, the target is up and nothing new happens. */
    long calmFrom() {
        long last = messages.get(messages.size() - 1).sentAt();
        last = Math.max(last, crashes.stream().mapToLong(time -> time).max().orElse(0));
        return Math.max(
                last, downtimes.stream().mapToLong(Downtime::until).max().orElse(0));
    }

    int oneOf(int... choices) {
        return choices[random.nextInt(choices.length)];
    }

    @Override
    public String toString() {
        return policy + ", " + threads + " threads, " + downtimes + ", crashes at " + crashes;
    }
}
