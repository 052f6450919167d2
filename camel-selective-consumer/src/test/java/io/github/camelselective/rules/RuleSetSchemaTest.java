package io.github.camelselective.rules;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.networknt.schema.Schema;
import com.networknt.schema.SchemaRegistry;
import com.networknt.schema.SpecificationVersion;
import java.io.IOException;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.snakeyaml.engine.v2.api.Load;
import org.snakeyaml.engine.v2.api.LoadSettings;

class RuleSetSchemaTest {
    private static final ObjectMapper JSON = new ObjectMapper();
    private static JsonNode published;
    private static Schema schema;

    @BeforeAll
    static void loadSchema() throws IOException {
        try (var in = RuleSet.class.getResourceAsStream("rule-set.schema.json")) {
            published = JSON.readTree(in);
        }
        schema = SchemaRegistry.withDefaultDialect(SpecificationVersion.DRAFT_7).getSchema(published);
    }

    private static List<?> complaints(String yaml) {
        JsonNode tree = JSON.valueToTree(new Load(LoadSettings.builder().build()).loadFromString(yaml));
        return schema.validate(tree);
    }

    static Stream<Object> wrongShapes() {
        return RuleSetMistakesTest.wrongShapes().map(mistake -> mistake.get()[0]);
    }

    @Test
    void hasTheReadersKeys() {
        assertThat(published.at("/properties").fieldNames()).toIterable().containsExactlyElementsOf(RuleSetReader.KEYS);
        assertThat(published.at("/definitions/rule/properties").fieldNames())
                .toIterable()
                .containsExactlyElementsOf(RuleSetReader.RULE_KEYS);
        assertThat(published.at("/definitions/promise/properties").fieldNames())
                .toIterable()
                .containsExactlyElementsOf(HeadersReader.KEYS);
    }

    @ParameterizedTest
    @MethodSource("wrongShapes")
    void refusesTheShapesThatTheReaderRefuses(String yaml) {
        assertThat(complaints(yaml)).isNotEmpty();
    }

    @ParameterizedTest
    @ValueSource(strings = {"Rule sets", "Header promises", "Writing selectors in YAML"})
    void acceptsTheExamplesInTheDocs(String heading) throws IOException {
        assertThat(complaints(RuleSetDocsTest.blocks(heading, "yaml").get(0))).isEmpty();
    }

    @Test
    void acceptsTextThatAnEditorTakesForANumberOrBoolean() {
        String yaml = "{tagHeader: kind, strictTypes: true, rules: [{name: 7, tags: 1.5, sql: true, to: 'log:a'}]}";

        assertThat(complaints(yaml)).isEmpty();
        assertThat(RuleSetTest.read(yaml).rule("7").to()).isEqualTo("log:a");
    }
}
