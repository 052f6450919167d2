package io.github.camelselective.benchmarks.router;

import java.nio.charset.StandardCharsets;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/** Subscriptions, each a list of clauses that must all hold, and messages. One size always gives the same ones. */
record Workload(List<List<Clause>> subscriptions, List<Map<String, Object>> messages) {
    /** A power of two, and too many for a processor to learn their branches. */
    static final int MESSAGES = 1024;

    static Workload of(int size, IntFunction<List<Clause>> subscription, IntFunction<Map<String, Object>> message) {
        return new Workload(
                IntStream.range(0, size).mapToObj(subscription).toList(),
                IntStream.range(0, MESSAGES)
                        .mapToObj(message)
                        .map(Workload::decoded)
                        .toList());
    }

    List<String> sql() {
        return subscriptions.stream().map(Clause::sql).toList();
    }

    /** Names and values are copies, as after decoding, so nobody wins by comparing references. */
    private static Map<String, Object> decoded(Map<String, Object> headers) {
        Map<String, Object> copy = new HashMap<>();
        headers.forEach((name, value) -> copy.put(copy(name), value instanceof String text ? copy(text) : value));
        return copy;
    }

    private static String copy(String text) {
        return new String(text.getBytes(StandardCharsets.UTF_8), StandardCharsets.UTF_8);
    }
}
