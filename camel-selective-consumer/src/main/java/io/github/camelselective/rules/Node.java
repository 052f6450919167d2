package io.github.camelselective.rules;

import io.github.camelselective.selector.text.Printable;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A YAML value with its line. Scalars stay as typed, so that {@code no} and {@code 007} remain text. */
sealed interface Node {
    int line();

    /** A single value, plain when written without quotes or a block indicator. */
    record Scalar(int line, String text, boolean plain) implements Node {}

    record Sequence(int line, List<Node> items) implements Node {}

    record Entry(String key, int line, Node value) {}

    record Mapping(int line, List<Entry> entries) implements Node {
        @Nullable
        Node get(String key) {
            for (Entry entry : entries) {
                if (entry.key().equals(key)) {
                    return entry.value();
                }
            }
            return null;
        }

        Mapping withoutRepeats(Place place) {
            Set<String> seen = new HashSet<>();
            for (Entry entry : entries) {
                if (!seen.add(entry.key())) {
                    throw place.atLine(entry.line())
                            .invalid(
                                    "The key " + Printable.quote(entry.key()) + " appears twice.",
                                    "Remove one, or add the '- ' that starts a new rule.");
                }
            }
            return this;
        }
    }

    /** The value as text. A key with nothing after it is more often an accident than a wish, so it is refused. */
    default String asText(String what, Place place) {
        if (!(this instanceof Scalar scalar)) {
            throw place.atLine(line())
                    .invalid(
                            what + " must be text, not a " + (this instanceof Sequence ? "list." : "mapping."),
                            "Write one value, in quotes if it starts with [ or {.");
        }
        if (scalar.plain() && Set.of("", "~", "null", "Null", "NULL").contains(scalar.text())) {
            throw place.atLine(line())
                    .invalid(what + " has no value.", "Give it one, quoted if it is the word null, or leave it out.");
        }
        return scalar.text();
    }

    default boolean asBoolean(String what, Place place) {
        String text = asText(what, place);
        if (!text.equalsIgnoreCase("true") && !text.equalsIgnoreCase("false")) {
            throw place.atLine(line()).invalid(what + " is " + Printable.quote(text) + ".", "Write true or false.");
        }
        return text.equalsIgnoreCase("true");
    }

    /** The value as a mapping that has none but the given keys, and none of them twice. */
    default Mapping asMapping(String what, List<String> keys, Place place) {
        String known = "The keys of " + what + " are " + String.join(", ", keys) + ".";
        if (!(this instanceof Mapping mapping)) {
            throw place.atLine(line()).invalid("Expected " + what + ", written as 'key: value' lines.", known);
        }
        for (Entry entry : mapping.entries()) {
            if (!keys.contains(entry.key())) {
                throw place.atLine(entry.line()).invalid("Unknown key " + Printable.quote(entry.key()) + ".", known);
            }
        }
        return mapping.withoutRepeats(place);
    }
}
