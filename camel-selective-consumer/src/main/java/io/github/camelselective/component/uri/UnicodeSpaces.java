package io.github.camelselective.component.uri;

import io.github.camelselective.selector.Internal;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.camel.CamelContext;
import org.apache.camel.model.FromDefinition;
import org.apache.camel.model.ModelCamelContext;
import org.apache.camel.model.ModelLifecycleStrategySupport;
import org.apache.camel.model.ProcessorDefinitionHelper;
import org.apache.camel.model.RouteDefinition;
import org.apache.camel.model.SendDefinition;
import org.apache.camel.model.ToDynamicDefinition;
import org.apache.camel.spi.TypeConverterLoader;
import org.apache.camel.spi.TypeConverterRegistry;
import org.apache.camel.support.LifecycleStrategySupport;
import org.jspecify.annotations.Nullable;

/**
 * Carries no-break, ideographic and other Unicode spaces in a {@code selective:} URI past Camel, which would refuse
 * them before it asks the component. They are escaped as a route is added, and {@link UriRepair} restores them. No URI
 * that Camel accepts is changed.
 */
@Internal
public final class UnicodeSpaces implements TypeConverterLoader {
    private static final Pattern SPACE = Pattern.compile("[\\p{Z}\\x85&&[^ ]]");

    /** A noncharacter, which no text holds and which is legal in a URI. Four hexadecimal digits follow it. */
    private static final String MARK = "\uFDD0";

    private static final Pattern ESCAPED = Pattern.compile(MARK + "(\\p{XDigit}{4})");

    /** It adds no converter. Of the hooks that every runtime finds with its own class loader, this precedes the routes. */
    @Override
    public void load(TypeConverterRegistry registry) {
        if (registry.getCamelContext() instanceof ModelCamelContext model) {
            // The context has no route model yet.
            model.addLifecycleStrategy(new LifecycleStrategySupport() {
                @Override
                public void onContextInitializing(CamelContext initializing) {
                    watch(model);
                }
            });
        }
    }

    private static void watch(ModelCamelContext model) {
        model.getRouteDefinitions().forEach(UnicodeSpaces::escapeIn);
        if (model.getModelLifecycleStrategies().stream().noneMatch(LaterRoutes.class::isInstance)) {
            model.addModelLifecycleStrategy(new LaterRoutes());
        }
    }

    private static final class LaterRoutes extends ModelLifecycleStrategySupport {
        @Override
        public void onAddRouteDefinition(RouteDefinition route) {
            escapeIn(route);
        }
    }

    private static void escapeIn(RouteDefinition route) {
        FromDefinition from = route.getInput();
        if (from != null && needsEscaping(from.getUri())) {
            from.setUri(escape(from.getUri()));
        }
        for (SendDefinition<?> to :
                ProcessorDefinitionHelper.filterTypeInOutputs(route.getOutputs(), SendDefinition.class)) {
            if (needsEscaping(to.getUri())) {
                to.setUri(escape(to.getUri()));
            }
        }
        for (ToDynamicDefinition to :
                ProcessorDefinitionHelper.filterTypeInOutputs(route.getOutputs(), ToDynamicDefinition.class)) {
            if (needsEscaping(to.getUri())) {
                to.setUri(escape(to.getUri()));
            }
        }
    }

    private static boolean needsEscaping(@Nullable String uri) {
        return uri != null
                && uri.stripLeading().startsWith("selective:")
                && SPACE.matcher(uri).find();
    }

    /** Escapes the spaces in a URI's options. */
    public static String escape(String uri) {
        int options = uri.indexOf('?');
        return options < 0
                ? uri
                : uri.substring(0, options)
                        + SPACE.matcher(uri.substring(options))
                                .replaceAll(space ->
                                        MARK + "%04x".formatted(space.group().codePointAt(0)));
    }

    static String restore(String text) {
        return ESCAPED.matcher(text)
                .replaceAll(
                        space -> Matcher.quoteReplacement(Character.toString(Integer.parseInt(space.group(1), 16))));
    }
}
