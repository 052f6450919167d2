package io.github.camelselective.component.uri;

import io.github.camelselective.selector.Internal;
import java.util.Optional;
import org.apache.camel.CamelContext;

/** Camel's property placeholders, without the loss of a character. */
@Internal
public final class Placeholders {
    /** Camel drops a backslash from the last two characters of what it has resolved, as in {@code dir = 'C:\'}. */
    private static final String PAD = "  ";

    static final String OPTIONAL = "{{?";

    private Placeholders() {}

    public static Optional<String> property(CamelContext context, String key) {
        return context.getPropertiesComponent()
                .resolveProperty("{{" + key + "}}" + PAD)
                .map(Placeholders::unpad);
    }

    /** Leaves an optional placeholder that has no value as it is. */
    static String resolve(CamelContext context, String text) {
        return text.contains("{{")
                ? unpad(context.getCamelContextExtension().resolvePropertyPlaceholders(text + PAD, true))
                : text;
    }

    private static String unpad(String text) {
        return text.endsWith(PAD) ? text.substring(0, text.length() - PAD.length()) : text;
    }
}
