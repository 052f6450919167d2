package io.github.camelselective.component.uri;

import io.github.camelselective.transport.SetupException;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.apache.camel.CamelContext;
import org.apache.camel.RuntimeCamelException;
import org.apache.camel.model.EndpointRequiredDefinition;
import org.apache.camel.model.ModelCamelContext;
import org.apache.camel.model.PollDefinition;
import org.apache.camel.model.PollEnrichDefinition;
import org.apache.camel.model.ProcessorDefinitionHelper;
import org.apache.camel.model.RouteDefinition;
import org.apache.camel.model.ToDynamicDefinition;
import org.apache.camel.spi.Resource;
import org.apache.camel.support.EndpointHelper;
import org.apache.camel.util.URISupport;
import org.jspecify.annotations.Nullable;

/** The URIs in Camel's route model, which still have their line breaks and placeholders. */
final class RouteText {
    private final CamelContext context;
    private final @Nullable RouteDefinition route;

    RouteText(CamelContext context, @Nullable String routeId) {
        this.context = context;
        this.route = routeId != null && context instanceof ModelCamelContext model
                ? model.getRouteDefinition(routeId)
                : null;
    }

    @Nullable
    Resource resource() {
        return route == null ? null : route.getResource();
    }

    /** The text in this route that Camel turned into {@code uri}, or null when the URI comes from elsewhere. */
    @Nullable
    String typedFormOf(String uri) {
        if (route == null) {
            return null;
        }
        Set<String> typed = new LinkedHashSet<>();
        typed.add(route.getInput().getEndpointUri());
        ProcessorDefinitionHelper.filterTypeInOutputs(route.getOutputs(), EndpointRequiredDefinition.class)
                .forEach(step -> typed.add(step.getEndpointUri()));
        typed.removeIf(text -> text == null || !uri.equals(asCamelPassesIt(text)));
        if (typed.size() > 1 && typed.stream().anyMatch(text -> text.lines().count() > 1)) {
            throw new SetupException(
                    "Two URIs in route '" + route.getId() + "' are the same once Camel has joined their lines.",
                    "Write each on one line, or use sql=#property:key.");
        }
        return typed.isEmpty() ? null : typed.iterator().next();
    }

    /** Whether {@code uri} is what Camel makes of some route's dynamic URI that has several lines. */
    boolean joinedLinesOf(String uri) {
        return !dynamicFormsOf(uri, text -> text.strip().lines().count() > 1).isEmpty();
    }

    /** Those of all routes' dynamic URIs that are of interest, and that Camel turns into {@code uri}. */
    List<String> dynamicFormsOf(String uri, Predicate<String> ofInterest) {
        if (!(context instanceof ModelCamelContext model)) {
            return List.of();
        }
        return List.copyOf(model.getRouteDefinitions()).stream()
                .flatMap(each ->
                        ProcessorDefinitionHelper.filterTypeInOutputs(each.getOutputs(), ToDynamicDefinition.class)
                                .stream())
                .map(ToDynamicDefinition::getUri)
                .filter(text -> text != null && ofInterest.test(text))
                .filter(text -> isDecodedInto(text, uri))
                .toList();
    }

    /** The fixed URI of a {@code pollEnrich} that Camel has decoded into {@code uri}, if exactly one fits. */
    @Nullable
    String polledFormOf(String uri) {
        if (!uri.startsWith("://", uri.indexOf(':')) || !(context instanceof ModelCamelContext model)) {
            return null;
        }
        List<String> fitting = List.copyOf(model.getRouteDefinitions()).stream()
                .flatMap(each -> Stream.concat(
                        ProcessorDefinitionHelper.filterTypeInOutputs(each.getOutputs(), PollEnrichDefinition.class)
                                .stream()
                                .map(poll -> poll.getExpression().getExpression()),
                        ProcessorDefinitionHelper.filterTypeInOutputs(each.getOutputs(), PollDefinition.class).stream()
                                .map(PollDefinition::getUri)))
                .filter(text -> text != null && !text.contains("${") && isDecodedInto(text, uri))
                .distinct()
                .toList();
        return fitting.size() == 1 ? fitting.get(0) : null;
    }

    private boolean isDecodedInto(String typed, String uri) {
        String passed = asCamelPassesIt(typed);
        return passed != null && uri.equals(EndpointHelper.normalizeEndpointUri(passed));
    }

    private @Nullable String asCamelPassesIt(String typed) {
        try {
            return EndpointHelper.resolveEndpointUriPropertyPlaceholders(
                    context, URISupport.textBlockToSingleLine(typed));
        } catch (RuntimeCamelException anotherEndpointsMistake) {
            return null;
        }
    }
}
