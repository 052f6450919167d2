package io.github.camelselective.rules;

import io.github.camelselective.selector.Internal;

/**
 * How large a rule file may be. A file above it is refused before its rules are built, as running out of memory would
 * harm the whole application. It grows with the heap, so that a file opens wherever it fits.
 *
 * @param characters as written, and with aliases expanded
 */
@Internal
public record SizeLimit(int characters, int rules) {
    private static final int MAX_CHARACTERS = 16 * 1024 * 1024;

    /** Measured with a router, whose index makes it the largest user of a rule set. */
    private static final int HEAP_BYTES_PER_CHARACTER = 24;

    private static final int HEAP_BYTES_PER_RULE = 2000;

    /** A rule with every key is nine YAML values. */
    private static final int VALUES_PER_RULE = 10;

    public static final SizeLimit OF_THIS_JVM = forHeap(Runtime.getRuntime().maxMemory());

    static SizeLimit forHeap(long bytes) {
        return new SizeLimit((int) Math.min(MAX_CHARACTERS, bytes / HEAP_BYTES_PER_CHARACTER), (int)
                Math.min(MAX_CHARACTERS, bytes / HEAP_BYTES_PER_RULE));
    }

    /** More than a file within the limit takes in any encoding. */
    public int bytes() {
        return 4 * (characters + 2);
    }

    int values() {
        return VALUES_PER_RULE * rules;
    }

    InvalidRuleSetException tooLong(Place file) {
        return file.invalid(
                "It is longer than " + characters + " characters.",
                characters < MAX_CHARACTERS
                        ? "Split the rule set, or give Java more memory: -Xmx512m allows " + MAX_CHARACTERS + "."
                        : "Split the rule set.");
    }

    static InvalidRuleSetException tooMany(Place place, int limit, String what) {
        return place.invalid(
                "It has more than " + limit + " " + what + ", which is the limit for this JVM's heap.",
                "Split the rule set, or give Java more memory with -Xmx.");
    }
}
