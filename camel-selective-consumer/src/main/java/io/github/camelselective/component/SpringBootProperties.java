package io.github.camelselective.component;

import static java.util.Objects.requireNonNull;

import io.github.camelselective.selector.Internal;
import io.github.camelselective.selector.text.Printable;
import io.github.camelselective.transport.SetupException;
import java.util.HashSet;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import org.apache.camel.Component;
import org.apache.camel.spi.ComponentCustomizer;
import org.apache.camel.spi.PropertyConfigurer;
import org.apache.camel.spi.PropertyConfigurerGetter;
import org.springframework.boot.context.properties.bind.Bindable;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.context.EnvironmentAware;
import org.springframework.core.env.Environment;

/**
 * Applies {@code camel.component.selective.*} under Spring Boot, which silently ignores the properties of a component
 * that has no starter. Only Spring Boot loads this class.
 */
@Internal
public final class SpringBootProperties implements ComponentCustomizer, EnvironmentAware {
    private static final String PREFIX = "camel.component." + SelectiveComponent.SCHEME;

    private Map<String, String> properties = Map.of();

    @Override
    public void setEnvironment(Environment environment) {
        properties = Binder.get(environment).bindOrCreate(PREFIX, Bindable.mapOf(String.class, String.class));
    }

    @Override
    public void configure(String name, Component target) {
        if (!name.equals(SelectiveComponent.SCHEME) || !(target instanceof SelectiveComponent component)) {
            return;
        }
        Set<String> seen = new HashSet<>();
        properties.forEach((key, value) -> {
            // Property sources spell one option in several ways, and the one that wins comes first.
            String option = key.replaceAll("[-_.]", "").toLowerCase(Locale.ROOT);
            if (seen.add(option)) {
                set(component, option, PREFIX + "." + Printable.line(key, 80), value);
            }
        });
    }

    private static void set(SelectiveComponent component, String option, String property, String value) {
        PropertyConfigurer configurer = requireNonNull(component.getComponentPropertyConfigurer());
        Class<?> type = ((PropertyConfigurerGetter) configurer).getOptionType(option, true);
        if (type == null) {
            throw new SetupException(
                    "There is no property " + property + ".",
                    "Check the spelling. tags, sql and rule can be set on an endpoint only.");
        }
        try {
            configurer.configure(component.getCamelContext(), component, option, value, true);
        } catch (SetupException e) {
            throw e;
        } catch (RuntimeException e) {
            throw EndpointOptions.cannotBe(property, value, type, e);
        }
    }
}
