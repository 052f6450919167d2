package io.github.camelselective.selector.eval;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import java.io.IOException;
import java.util.AbstractList;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Builds the named parts of a JSON value as maps and lists, and skips the rest. It always goes on to the value's end:
 * stopping at a field would accept a truncated body, and take the first of a repeated key where the last counts.
 */
final class JsonFields {
    private static final int MAX_OTHER_KEYS = 1000;

    private JsonFields() {}

    /** Reads the value that starts at the parser's current token. A text whose value is not wanted reads as empty. */
    static @Nullable Object read(JsonParser parser, BodyPaths paths) throws IOException {
        return switch (parser.currentToken()) {
            case START_OBJECT -> object(parser, paths);
            case START_ARRAY -> paths.isAll() ? wholeList(parser) : namedItems(parser, paths);
            case VALUE_STRING -> paths.wantsValue() ? parser.getText() : "";
            case VALUE_NUMBER_INT, VALUE_NUMBER_FLOAT -> parser.getNumberValue();
            case VALUE_TRUE, VALUE_FALSE -> parser.getBooleanValue();
            default -> null;
        };
    }

    private static Map<String, @Nullable Object> object(JsonParser parser, BodyPaths paths) throws IOException {
        Map<String, @Nullable Object> fields = new HashMap<>();
        while (parser.nextToken() != JsonToken.END_OBJECT) {
            String name = parser.currentName();
            BodyPaths below = paths.under(name);
            parser.nextToken();
            if (below != null) {
                fields.put(name, read(parser, below));
            } else {
                parser.skipChildren();
                if (paths.wantsOtherKeys() && fields.size() < MAX_OTHER_KEYS) {
                    fields.put(name, null);
                }
            }
        }
        return fields;
    }

    private static List<@Nullable Object> wholeList(JsonParser parser) throws IOException {
        List<@Nullable Object> items = new ArrayList<>();
        while (parser.nextToken() != JsonToken.END_ARRAY) {
            items.add(read(parser, BodyPaths.ALL));
        }
        return items;
    }

    private static List<@Nullable Object> namedItems(JsonParser parser, BodyPaths paths) throws IOException {
        Map<Integer, @Nullable Object> items = new HashMap<>();
        var wanted = paths.indexes().entrySet().iterator();
        Map.Entry<Integer, BodyPaths> next = wanted.hasNext() ? wanted.next() : null;
        int size = 0;
        for (; parser.nextToken() != JsonToken.END_ARRAY; size++) {
            if (next != null && next.getKey() == size) {
                items.put(next.getKey(), read(parser, next.getValue()));
                next = wanted.hasNext() ? wanted.next() : null;
            } else {
                parser.skipChildren();
            }
        }
        return new SparseList(items, size);
    }

    /** A list whose skipped items are null, and take no room. */
    private static final class SparseList extends AbstractList<@Nullable Object> {
        private final Map<Integer, @Nullable Object> items;
        private final int size;

        SparseList(Map<Integer, @Nullable Object> items, int size) {
            this.items = items;
            this.size = size;
        }

        @Override
        public @Nullable Object get(int index) {
            return items.get(Objects.checkIndex(index, size));
        }

        @Override
        public int size() {
            return size;
        }
    }
}
