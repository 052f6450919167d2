package io.github.camelselective.transport.rabbitmq;

import io.github.camelselective.plan.Filter;
import org.jspecify.annotations.Nullable;

/**
 * One argument of a binding.
 *
 * @param value what the header equals, or null when it only has to be present
 */
record HeaderTest(String name, @Nullable Object value) {
    static Filter<HeaderTest> present(String name) {
        return Filter.of(new HeaderTest(name, null));
    }

    @Override
    public String toString() {
        return value == null ? name + " present" : name + "=" + (value instanceof String ? "'" + value + "'" : value);
    }
}
