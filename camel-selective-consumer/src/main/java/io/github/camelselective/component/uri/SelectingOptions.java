package io.github.camelselective.component.uri;

import io.github.camelselective.selector.Internal;
import io.github.camelselective.selector.text.Names;
import io.github.camelselective.transport.SetupException;
import java.util.List;
import org.apache.camel.CamelContext;
import org.jspecify.annotations.Nullable;

/** The options that say what an endpoint selects. One that came out blank would select everything, so it is refused. */
@Internal
public final class SelectingOptions {
    private static final List<String> NAMES = List.of("sql", "tags", "rule");
    private static final String EVERYTHING = "To select everything, write tags=* or sql=TRUE, or leave the option out.";

    private SelectingOptions() {}

    static boolean includes(String name) {
        return NAMES.stream().anyMatch(name::equalsIgnoreCase);
    }

    /** Returns the value, which is null for an option that is absent. */
    public static @Nullable String notBlank(String name, @Nullable String value) {
        if (value != null && Names.isBlank(value)) {
            throw new SetupException(
                    name + " is blank.",
                    "Check the property that it names, and in YAML put a value that starts with # in quotes. "
                            + EVERYTHING);
        }
        return value;
    }

    /** For a URI as typed. Camel removes an option whose optional placeholder has no value before we see it. */
    public static void requireResolved(CamelContext context, String typedUri) {
        Query.split(Placeholders.resolve(context, typedUri), SelectingOptions::includes)
                .options()
                .forEach(option -> requireResolved(option.getKey(), option.getValue()));
    }

    static void requireResolved(String name, String value) {
        if (includes(name) && value.contains(Placeholders.OPTIONAL)) {
            throw new SetupException(
                    name + " is blank or incomplete, because an optional placeholder in it has no value.",
                    "Define the property, or give it a default, as in {{key:TRUE}}. " + EVERYTHING);
        }
    }
}
