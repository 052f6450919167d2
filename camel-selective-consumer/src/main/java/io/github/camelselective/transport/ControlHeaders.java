package io.github.camelselective.transport;

import io.github.camelselective.selector.Internal;
import java.util.List;

/** Camel's own headers choose files, methods and destinations, so a message's sender must not set them. */
@Internal
public final class ControlHeaders {
    private static final List<String> PREFIXES = List.of("Camel", "org.apache.camel.");

    private ControlHeaders() {}

    /** In any case of letters, since Camel's headers ignore it. */
    public static boolean isControl(String name) {
        for (String prefix : PREFIXES) {
            if (name.regionMatches(true, 0, prefix, 0, prefix.length())) {
                return true;
            }
        }
        return false;
    }
}
