package io.github.camelselective.component.uri;

import io.github.camelselective.transport.SetupException;
import java.io.IOException;
import java.io.InputStream;
import java.lang.ref.WeakReference;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.apache.camel.spi.Resource;
import org.apache.camel.util.StringHelper;
import org.apache.camel.util.URISupport;
import org.jspecify.annotations.Nullable;
import org.snakeyaml.engine.v2.api.LoadSettings;
import org.snakeyaml.engine.v2.api.lowlevel.Compose;
import org.snakeyaml.engine.v2.exceptions.YamlEngineException;
import org.snakeyaml.engine.v2.nodes.MappingNode;
import org.snakeyaml.engine.v2.nodes.Node;
import org.snakeyaml.engine.v2.nodes.NodeTuple;
import org.snakeyaml.engine.v2.nodes.ScalarNode;
import org.snakeyaml.engine.v2.nodes.SequenceNode;

/**
 * Looks up an endpoint's {@code parameters:} in the YAML that its route came from.
 *
 * <p>Camel pastes them into one URI, turning {@code %} into {@code %25} inside {@code RAW(...)} and escaping nothing
 * else, so the URI alone cannot tell {@code RAW('100%')} under {@code parameters:} from {@code RAW('100%25')} inline.
 */
final class YamlSource {
    record Parameters(String uri, Map<String, String> values) {}

    private static final String PATH_OPTION = "delegateUri";

    /** The routes of one file are built one after another, so remembering the last file is enough. */
    private WeakReference<@Nullable Resource> last = new WeakReference<>(null);

    private final Map<String, Parameters> byPastedUri = new HashMap<>();
    private final Set<String> inline = new HashSet<>();

    /** The parameters that Camel pasted into {@code typed}, or null when the user wrote it as one URI. */
    @SuppressWarnings("ReferenceEquality")
    synchronized @Nullable Parameters parametersOf(@Nullable Resource resource, String typed) {
        if (resource == null || !String.valueOf(resource.getLocation()).matches("(?s).*\\.ya?ml")) {
            return null;
        }
        if (last.get() != resource) {
            read(resource);
        }
        Parameters found = byPastedUri.get(typed);
        boolean certain = (found != null) != inline.contains(typed);
        if (!certain && typed.contains("%25") && typed.contains("RAW")) {
            throw new SetupException(
                    "Camel may have rewritten a percent sign inside RAW(...) in " + resource.getLocation() + ".",
                    "Leave RAW out, which selective: does not need, or use sql=#property:key.");
        }
        return found;
    }

    private void read(Resource resource) {
        byPastedUri.clear();
        inline.clear();
        last = new WeakReference<>(resource);
        LoadSettings settings =
                LoadSettings.builder().setCodePointLimit(Integer.MAX_VALUE).build();
        try (InputStream in = resource.getInputStream()) {
            if (in != null) {
                Set<Node> seen = Collections.newSetFromMap(new java.util.IdentityHashMap<>());
                new Compose(settings).composeAllFromInputStream(in).forEach(root -> visit(root, seen));
            }
        } catch (IOException | YamlEngineException gone) {
            // Then no URI is certain, and one that is ambiguous gets refused.
            byPastedUri.clear();
            inline.clear();
        }
    }

    private void visit(Node node, Set<Node> seen) {
        if (!seen.add(node)) {
            return;
        }
        if (node instanceof ScalarNode scalar) {
            inline.add(scalar.getValue());
        } else if (node instanceof SequenceNode sequence) {
            sequence.getValue().forEach(item -> visit(item, seen));
        } else if (node instanceof MappingNode mapping) {
            Map<String, Node> fields = fields(mapping);
            if (fields.get("uri") instanceof ScalarNode uri
                    && fields.get("parameters") instanceof MappingNode options) {
                remember(uri.getValue(), fields(options));
            }
            fields.values().forEach(value -> visit(value, seen));
        }
    }

    private void remember(String uri, Map<String, Node> options) {
        // Camel reads them into a HashMap, and sorts them only for a scheme whose metadata it knows.
        Map<String, String> values = new HashMap<>();
        options.forEach((name, value) -> {
            if (value instanceof ScalarNode scalar) {
                values.put(StringHelper.dashToCamelCase(name), scalar.getValue());
            }
        });
        String base =
                uri.contains(":") || !values.containsKey(PATH_OPTION) ? uri : uri + ":" + values.remove(PATH_OPTION);
        Map<String, String> meant = new TreeMap<>(values);
        meant.replaceAll((name, value) -> SelectingOptions.includes(name) && isNull(options.get(name)) ? "" : value);
        for (Map<String, String> order : List.of(values, new TreeMap<>(values))) {
            String query = URISupport.createQueryString(new LinkedHashMap<String, Object>(order), false);
            byPastedUri.put(base + "?" + query, new Parameters(base, meant));
        }
    }

    /** Camel passes YAML's null on as a word, which would make a tag or a header's name. */
    private static boolean isNull(@Nullable Node value) {
        return value instanceof ScalarNode scalar
                && scalar.isPlain()
                && scalar.getValue().matches("~|null|Null|NULL");
    }

    private static Map<String, Node> fields(MappingNode mapping) {
        Map<String, Node> fields = new LinkedHashMap<>();
        for (NodeTuple tuple : mapping.getValue()) {
            if (tuple.getKeyNode() instanceof ScalarNode key) {
                fields.put(key.getValue(), tuple.getValueNode());
            }
        }
        return fields;
    }
}
