package io.github.camelselective.selector;

import static java.util.Map.entry;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.io.InputStream;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

/** Runs the model-labelled cases of {@code selector-cases.jsonl}. */
class SelectorCasesTest {
    /** The answers to the cases that the file leaves open. {@code docs/language.md} states each as a rule. */
    private static final Map<String, String> DECISIONS = Map.ofEntries(
            entry("exact-28", "match"),
            entry("precedence-21", "match"),
            entry("unlike-22", "no-match"),
            entry("in-22", "match"),
            entry("like-37", "match"),
            entry("escape-07", "match"),
            entry("escape-09", "invalid"),
            entry("escape-10", "match"),
            entry("null-11", "match"),
            entry("boolean-09", "match"),
            entry("boolean-20", "invalid"),
            entry("rocketmq-16", "invalid"),
            entry("textnumber-15", "match"));

    @TestFactory
    Stream<DynamicTest> answersEveryCaseByDefault() throws IOException {
        return cases("expect", false);
    }

    @TestFactory
    Stream<DynamicTest> answersEveryCaseWithStrictTypes() throws IOException {
        return cases("expectStrict", true);
    }

    private static Stream<DynamicTest> cases(String column, boolean strict) throws IOException {
        List<JsonNode> cases;
        try (InputStream in = SelectorCasesTest.class.getResourceAsStream("/selector-cases.jsonl")) {
            cases = new ObjectMapper()
                    .readerFor(JsonNode.class)
                    .<JsonNode>readValues(in)
                    .readAll();
        }
        assertThat(cases).isNotEmpty();
        return cases.stream().map(row -> {
            String id = row.get("id").asText();
            String label = row.get(column).asText();
            return DynamicTest.dynamicTest(
                    id,
                    () -> assertThat(answer(row, strict))
                            .as("%s: %s", id, row.get("sql"))
                            .isEqualTo(label.equals("open") ? DECISIONS.get(id) : label));
        });
    }

    private static String answer(JsonNode row, boolean strict) {
        Selector selector;
        try {
            selector = Selector.parse(null, row.get("sql").asText(), "tag", strict);
        } catch (InvalidSelectorException refused) {
            return "invalid";
        }
        assertThat(Selector.parse(selector.toString()).tree()).isEqualTo(selector.tree());
        Map<String, Object> headers = new HashMap<>();
        row.get("headers").properties().forEach(header -> headers.put(header.getKey(), value(header.getValue())));
        return selector.matches(headers::get) ? "match" : "no-match";
    }

    private static Object value(JsonNode header) {
        String text = header.get("value").asText();
        return switch (header.get("type").asText()) {
            case "string" -> text;
            case "boolean" -> Boolean.valueOf(text);
            case "byte" -> Byte.valueOf(text);
            case "short" -> Short.valueOf(text);
            case "int" -> Integer.valueOf(text);
            case "long" -> Long.valueOf(text);
            case "float" -> Float.valueOf(text);
            case "double" -> Double.valueOf(text);
            default -> throw new IllegalArgumentException("Unknown type in " + header);
        };
    }
}
