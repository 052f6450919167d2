package io.github.camelselective.component.uri;

import static io.github.camelselective.component.uri.Placeholders.resolve;

import io.github.camelselective.selector.Internal;
import io.github.camelselective.transport.SetupException;
import io.github.camelselective.transport.WrappedUri;
import java.net.URLDecoder;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import org.apache.camel.CamelContext;
import org.apache.camel.spi.EndpointUriFactory;
import org.jspecify.annotations.Nullable;

/** Reads the URI that Camel hands to the component. */
@Internal
public final class UriRepair {
    private static final String DELEGATE = "delegate.";
    private static final Pattern ESCAPE = Pattern.compile("%\\p{XDigit}{2}");

    private final YamlSource yaml = new YamlSource();

    /**
     * Splits a URI into our options and the wrapped endpoint.
     *
     * @param routeId the route that is being built, if any: its model still has the text as typed
     */
    public SelectiveUri read(CamelContext context, @Nullable String routeId, String uri, Predicate<String> isOurs) {
        RouteText route = new RouteText(context, routeId);
        String typed = routeId == null ? route.polledFormOf(uri) : route.typedFormOf(uri);
        YamlSource.Parameters parameters =
                typed == null ? null : yaml.parametersOf(route.resource(), UnicodeSpaces.restore(typed));
        if (parameters != null) {
            List<Map.Entry<String, String>> options = new ArrayList<>();
            parameters.values().forEach((name, value) -> options.add(Map.entry(name, resolve(context, value))));
            Query query = Query.split(resolve(context, parameters.uri()), isOurs);
            options.addAll(query.options());
            return assemble(context, null, new Query(query.base(), options), isOurs);
        }
        if (typed == null && uri.startsWith("://", uri.indexOf(':'))) {
            route.dynamicFormsOf(uri, text -> text.contains(Placeholders.OPTIONAL))
                    .forEach(text -> SelectingOptions.requireResolved(context, text));
            return assemble(context, uri, undoNormalizing(Query.split(uri, name -> false), isOurs, route, uri), isOurs);
        }
        return assemble(
                context, uri, Query.split(typed == null ? uri : resolve(context, typed.strip()), isOurs), isOurs);
    }

    /** {@code toD}, {@code recipientList} and {@code enrich} decode a URI, then encode what is left of it. */
    private static Query undoNormalizing(Query query, Predicate<String> isOurs, RouteText route, String uri) {
        List<Map.Entry<String, String>> options = new ArrayList<>();
        for (Map.Entry<String, String> option : query.options()) {
            String name = option.getKey();
            String value = option.getValue();
            if (isOurs.test(name)) {
                value = Raw.isWrapped(value)
                        ? value.replace("%25", "%")
                        : URLDecoder.decode(Raw.escapeStrayPercents(value), StandardCharsets.UTF_8);
                if (!survivedNormalizing(name, value) || (name.equalsIgnoreCase("sql") && route.joinedLinesOf(uri))) {
                    throw new SetupException(
                            "Camel has decoded the " + name + " of a dynamic URI (toD, recipientList, enrich, wireTap),"
                                    + " which can change its meaning.",
                            "Use to(), or write " + name + "=#property:key, or " + name + "=RAW{...} on one line.");
                }
            }
            options.add(Map.entry(name, value));
        }
        return new Query(query.base(), options);
    }

    private static boolean survivedNormalizing(String name, String value) {
        if (Raw.isWrapped(value)) {
            // Camel stops protecting percent signs at the first closing bracket, wherever that is.
            return value.indexOf(value.charAt(value.length() - 1)) == value.length() - 1;
        }
        if (value.startsWith("#property:") || value.isEmpty()) {
            return true;
        }
        // A space in a tag may have been a plus sign.
        return name.equalsIgnoreCase("tags") ? !value.replace(" || ", "").contains(" ") : !name.equalsIgnoreCase("sql");
    }

    /** Without a {@code uri}, the values come from YAML's {@code parameters:}, where nobody encodes them. */
    private static SelectiveUri assemble(
            CamelContext context, @Nullable String uri, Query query, Predicate<String> isOurs) {
        boolean literal = uri == null;
        String base = query.base().replaceFirst("^[^:]*:?(//)?", "");
        if (base.isEmpty()) {
            throw new SetupException(
                    "The URI wraps no endpoint.", "Write one after the colon, as in selective:jms:queue:orders.");
        }
        Set<String> secrets = secretsOf(context, new WrappedUri(base, List.of()).scheme());
        Map<String, String> ours = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        List<Map.Entry<String, String>> theirs = new ArrayList<>();
        for (Map.Entry<String, String> option : query.options()) {
            String name = option.getKey();
            String value = UnicodeSpaces.restore(option.getValue());
            SelectingOptions.requireResolved(name, value);
            if (name.startsWith(Placeholders.OPTIONAL) || Raw.unwrap(value).startsWith(Placeholders.OPTIONAL)) {
                continue;
            }
            if (!isOurs.test(name)) {
                String theirName = name.startsWith(DELEGATE) ? name.substring(DELEGATE.length()) : name;
                theirs.add(Map.entry(theirName, protect(value, secrets.contains(theirName), literal)));
            } else if (ours.put(name, Raw.unwrap(value)) != null) {
                throw new SetupException("Option " + name + " is given twice.", "Give it once.");
            }
        }
        List<Map.Entry<String, String>> all = new ArrayList<>(ours.entrySet());
        all.addAll(theirs);
        return new SelectiveUri(
                uri == null ? UnicodeSpaces.escape(new WrappedUri(query.base(), all).uri()) : uri,
                new WrappedUri(base, theirs),
                ours);
    }

    /** Shields from the wrapped component's own decoding what it would have got intact without us, and every secret. */
    private static String protect(String value, boolean secret, boolean literal) {
        if (Raw.isWrapped(value)) {
            return literal ? Raw.wrap(Raw.unwrap(value)) : value;
        }
        boolean encodedByHand = !literal && ESCAPE.matcher(value).find();
        boolean shield = secret ? !value.startsWith("#") && !encodedByHand : literal && value.contains("&");
        return shield && !value.isEmpty() ? Raw.wrap(value) : value;
    }

    private static Set<String> secretsOf(CamelContext context, String scheme) {
        EndpointUriFactory factory = context.getCamelContextExtension().getEndpointUriFactory(scheme);
        // A component that is registered under a name of the user's has no metadata by that name.
        return factory == null ? Set.of("username", "password") : factory.secretPropertyNames();
    }
}
