package io.github.camelselective.rules;

import java.util.Collection;
import java.util.stream.Collectors;

/** Keeps what an error repeats from a file short, however large the file is. */
final class Wording {
    private static final int MAX_QUOTED = 80;
    private static final int MAX_LISTED = 20;

    private Wording() {}

    static String quote(String text) {
        return "'" + (text.length() > MAX_QUOTED ? text.substring(0, MAX_QUOTED) + "..." : text) + "'";
    }

    static String list(Collection<String> names) {
        String first = names.stream().limit(MAX_LISTED).collect(Collectors.joining(", "));
        return names.size() > MAX_LISTED ? first + " and " + (names.size() - MAX_LISTED) + " more" : first;
    }
}
