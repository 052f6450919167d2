package io.github.camelselective.component;

import static java.util.Objects.requireNonNull;

import io.github.camelselective.selector.text.Printable;
import io.github.camelselective.transport.SetupException;
import java.time.Duration;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.camel.CamelContext;
import org.apache.camel.spi.PropertyConfigurer;
import org.apache.camel.spi.PropertyConfigurerGetter;
import org.jspecify.annotations.Nullable;

/** Tells our options from the wrapped endpoint's, and sets them. */
final class EndpointOptions {
    /** Every endpoint has these, and they mean something only to the wrapped one. */
    private static final Set<String> GENERIC =
            Set.of("bridgeerrorhandler", "exceptionhandler", "exchangepattern", "lazystartproducer");

    private final CamelContext context;
    private final PropertyConfigurer configurer;

    EndpointOptions(SelectiveComponent component) {
        this.context = component.getCamelContext();
        this.configurer = requireNonNull(component.getEndpointPropertyConfigurer());
    }

    boolean isOurs(String name) {
        return typeOf(name) != null && !GENERIC.contains(name.toLowerCase(Locale.ROOT));
    }

    void apply(SelectiveEndpoint endpoint, Map<String, Object> options) {
        options.forEach((name, value) -> {
            Class<?> type = typeOf(name);
            if (type == null) {
                throw new SetupException(
                        "There is no option " + name + ".", "Put the wrapped endpoint's options into the URI.");
            }
            try {
                configurer.configure(context, endpoint, name, value, true);
            } catch (RuntimeException e) {
                throw cannotBe("Option " + name, value, type, e)
                        .in(endpoint.use().place());
            }
            endpoint.written().add(name.toLowerCase(Locale.ROOT));
        });
    }

    static SetupException cannotBe(String option, Object value, Class<?> type, RuntimeException cause) {
        return new SetupException(
                option + " cannot be '" + Printable.line(value.toString(), 80) + "'.",
                "Use " + expected(type) + ".",
                cause);
    }

    private @Nullable Class<?> typeOf(String name) {
        return ((PropertyConfigurerGetter) configurer).getOptionType(name, true);
    }

    private static String expected(Class<?> type) {
        if (type.isEnum()) {
            return Stream.of(type.getEnumConstants())
                    .map(constant -> constant.toString().toLowerCase(Locale.ROOT))
                    .collect(Collectors.joining(", ", "one of ", ""));
        }
        if (type == Boolean.class || type == boolean.class) {
            return "true or false";
        }
        if (type == Duration.class) {
            return "a duration, such as 30s or 5m";
        }
        return type == int.class ? "a whole number" : "a resource, or the #name of a bean in the registry";
    }
}
