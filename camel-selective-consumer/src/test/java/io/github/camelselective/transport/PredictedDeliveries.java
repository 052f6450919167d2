package io.github.camelselective.transport;

import static io.github.camelselective.Routes.await;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.camelselective.Routes;
import io.github.camelselective.plan.Plan;
import io.github.camelselective.selector.RandomSelectors;
import io.github.camelselective.selector.tree.Conditions;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.assertj.core.api.ThrowingConsumer;

/** Holds {@link Plan#delivers} against what a real broker delivers. */
public final class PredictedDeliveries {
    private static final int SELECTORS = 30;

    private PredictedDeliveries() {}

    /**
     * Tries random selectors on random messages.
     *
     * @param subscriber the URI, ending in ? or &amp;, of a consumer that gets its own copy of each message, in order
     */
    public static void assertExact(
            Routes routes, String subscriber, ThrowingConsumer<List<Map<String, Object>>> publish) throws Exception {
        RandomSelectors random = RandomSelectors.forBrokers(Long.getLong("selective.seed", 2));
        Set<String> finished = ConcurrentHashMap.newKeySet();
        Map<String, Plan> plans = new LinkedHashMap<>();
        for (int i = 0; i < SELECTORS; i++) {
            String id = "r" + i;
            routes.property(id, "last = 'yes' OR (" + Conditions.print(random.condition(i % 3)) + ")");
            String uri = subscriber + "strictTypes=" + (i % 2 == 0) + "&sql=#property:" + id;
            routes.add(builder -> builder.from(uri)
                    .routeId(id)
                    .filter(builder.header("last").isNotNull())
                    .process(exchange -> finished.add(id)));
            plans.put(id, routes.plan(uri));
        }
        List<Map<String, Object>> messages =
                new ArrayList<>(Stream.generate(random::headers).limit(80).toList());
        // ActiveMQ Classic garbles a header's text beyond U+FFFF on the way.
        messages.forEach(
                message -> message.values().removeIf(value -> value.toString().contains("📦")));
        messages.add(Map.of("last", "yes"));

        publish.accept(messages);

        await().until(() -> finished.size() == SELECTORS
                && routes.context.getInflightRepository().size() == 0);
        plans.forEach((id, plan) -> await().untilAsserted(() -> assertThat(
                        routes.counts(id).selected() + routes.counts(id).skipped())
                .as("deliveries through %s", plan.pushed())
                .isEqualTo(messages.stream()
                        .filter(message -> plan.delivers().test(message::get))
                        .count())));
        assertThat(plans.keySet())
                .as("the broker passed too much for some selectors, and withheld messages from others")
                .anyMatch(id -> routes.counts(id).skipped() > 0)
                .anyMatch(id -> routes.counts(id).selected() + routes.counts(id).skipped() < messages.size());
    }
}
