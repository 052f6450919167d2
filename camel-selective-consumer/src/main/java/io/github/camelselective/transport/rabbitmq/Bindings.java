package io.github.camelselective.transport.rabbitmq;

import io.github.camelselective.plan.Filter;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Multiplies a filter out into bindings, each an {@code AND} of tests. A message needs to match one of them. */
final class Bindings {
    /** A headers exchange tries each binding for every message, at the publisher's cost. */
    static final int MOST = 64;

    private Bindings() {}

    /** A filter that passes all that this one does, in at most {@code limit} bindings. */
    static Filter<HeaderTest> fit(Filter<HeaderTest> filter, long limit) {
        if (count(filter) <= limit) {
            return filter;
        }
        List<Filter<HeaderTest>> terms = new ArrayList<>(filter.terms());
        terms.sort(Comparator.comparingLong(Bindings::count));
        List<Filter<HeaderTest>> kept = new ArrayList<>();
        long left = limit;
        if (filter instanceof Filter.And<HeaderTest>) {
            for (Filter<HeaderTest> term : terms) {
                Filter<HeaderTest> fitted = fit(term, left);
                kept.add(fitted);
                left /= Math.max(1, count(fitted));
            }
            return Filter.allOf(kept);
        }
        if (terms.size() > limit) {
            Filter<HeaderTest> presence = filter.map(test -> HeaderTest.present(test.name()));
            return presence.equals(filter) ? Filter.all() : fit(presence, limit);
        }
        for (Filter<HeaderTest> term : terms) {
            Filter<HeaderTest> fitted = fit(term, left / (terms.size() - kept.size()));
            kept.add(fitted);
            left -= count(fitted);
        }
        return Filter.anyOf(kept);
    }

    /** The bindings of a filter that fits. Each maps a name to its value, or to null for presence. */
    static Set<Map<String, @Nullable Object>> of(Filter<HeaderTest> filter) {
        Set<Map<String, @Nullable Object>> bindings = new LinkedHashSet<>();
        if (filter instanceof Filter.Test<HeaderTest> leaf) {
            bindings.add(Collections.<String, @Nullable Object>singletonMap(
                    leaf.test().name(), leaf.test().value()));
        } else if (filter instanceof Filter.Or<HeaderTest>) {
            filter.terms().forEach(term -> bindings.addAll(of(term)));
        } else {
            bindings.add(new TreeMap<>());
            for (Filter<HeaderTest> term : filter.terms()) {
                List<Map<String, @Nullable Object>> sofar = List.copyOf(bindings);
                bindings.clear();
                for (Map<String, @Nullable Object> next : of(term)) {
                    sofar.forEach(binding -> both(binding, next).ifPresent(bindings::add));
                }
            }
        }
        return bindings;
    }

    /** Empty when they want different values of one header. */
    private static Optional<Map<String, @Nullable Object>> both(
            Map<String, @Nullable Object> first, Map<String, @Nullable Object> second) {
        Map<String, @Nullable Object> both = new TreeMap<>(first);
        for (Map.Entry<String, @Nullable Object> test : second.entrySet()) {
            Object wanted = both.get(test.getKey());
            if (wanted == null) {
                both.put(test.getKey(), test.getValue());
            } else if (test.getValue() != null && !wanted.equals(test.getValue())) {
                return Optional.empty();
            }
        }
        return Optional.of(both);
    }

    private static long count(Filter<HeaderTest> filter) {
        boolean any = filter instanceof Filter.Or<HeaderTest>;
        long count = any ? 0 : 1;
        for (Filter<HeaderTest> term : filter.terms()) {
            count = Math.min(Integer.MAX_VALUE, any ? count + count(term) : count * count(term));
        }
        return count;
    }
}
