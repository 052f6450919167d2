package io.github.camelselective.rules;

import io.github.camelselective.selector.Selector;
import io.github.camelselective.selector.text.Printable;
import java.util.Objects;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A selector with a name.
 *
 * @param name 1 to 64 ASCII letters, digits, {@code _}, {@code -} or {@code .}, since it becomes part of queue names
 *     and metrics
 * @param to the endpoint to which a router sends the matches; consumers ignore it
 */
public record Rule(String name, Selector selector, @Nullable String to) {
    private static final Pattern NAME = Pattern.compile("[A-Za-z0-9_.-]{1,64}");

    public Rule {
        Objects.requireNonNull(selector, "selector");
        check(Place.IN_CODE, name, to);
    }

    /** A rule for consumers, which has no destination. */
    public Rule(String name, Selector selector) {
        this(name, selector, null);
    }

    static void check(Place place, String name, @Nullable String to) {
        if (!NAME.matcher(name).matches()) {
            throw place.invalid(
                    Printable.quote(name) + " cannot name a rule.",
                    "Use 1 to 64 ASCII letters, digits, '_', '-' or '.': the name goes into queue names and metrics.");
        }
        if (to != null && to.isBlank()) {
            throw place.inRule(name)
                    .invalid("'to' is blank.", "Name an endpoint such as direct:orders, or leave it out.");
        }
    }
}
