package io.github.camelselective.rules;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

class RuleSetMistakesTest {
    private static final String RULE = "rules:\n  - name: tw\n";

    /** Mistakes in the file's shape, which the schema catches too. */
    static Stream<Arguments> wrongShapes() {
        return Stream.of(
                arguments("- name: tw", 1, null, "The keys of a rule set are rules, headers"),
                arguments("rule: []", 1, null, "Unknown key 'rule'"),
                arguments("tagHeader: kind", 1, null, "'rules' is missing"),
                arguments("rules:\n  name: tw", 2, null, "must be a list"),
                arguments("rules: []", 1, null, "no rules"),
                arguments("rules:\n  - tw", 2, null, "Expected a rule"),
                arguments(RULE + "  - sql: a = 1", 3, null, "has no name"),
                arguments("rules:\n  - name: my rule", 2, "my rule", "cannot name a rule"),
                arguments("rules:\n  - name: " + "n".repeat(65), 2, "n".repeat(65), "1 to 64"),
                arguments(RULE + "    selector: a = 1", 3, "tw", "The keys of a rule are name, tags, sql, to"),
                arguments(RULE + "    sql:", 3, "tw", "'sql' has no value"),
                arguments(RULE + "    tags: null", 3, "tw", "'tags' has no value"),
                arguments(RULE + "    tags: [paid, shipped]", 3, "tw", "paid || shipped"),
                arguments(RULE + "    to: {uri: x}", 3, "tw", "must be text"),
                arguments(RULE + "    to: ' '", 2, "tw", "'to' is blank"),
                arguments(RULE + "strictTypes: yes", 3, null, "Write true or false"),
                arguments(RULE + "tagHeader: ''", 3, null, "'tagHeader' is blank"),
                arguments(RULE + "headers: [region]", 3, null, "must map each header"),
                arguments(RULE + "headers:\n  n: int", 4, null, "Unknown type 'int'"),
                arguments(RULE + "headers:\n  n: []", 4, null, "one or more"),
                arguments(RULE + "headers:\n  n: [[1]]", 4, null, "must be text"),
                arguments(RULE + "headers:\n  n: {optional: true}", 4, null, "type, values, required"));
    }

    static Stream<Arguments> wrongContents() {
        return Stream.of(
                arguments("# nothing yet", 0, null, "It is empty"),
                arguments(RULE + "    tags: paid\n    sql: region = \"TW\"", 4, "tw", "Double quotes name a header"),
                arguments(RULE + "    tags: paid,shipped\n    sql: a = 1", 3, "tw", "Invalid tags"),
                arguments(RULE + "  - name: tw", 3, "tw", "on line 2"),
                arguments(RULE + "    sql: a = 1\n    sql: a = 2", 4, "tw", "appears twice"),
                arguments(RULE + "headers:\n  n: text\n  n: number", 5, null, "appears twice"),
                arguments(RULE + "headers:\n  n: {type: integer, values: [1.5]}", 4, null, "not a 64-bit integer"),
                arguments(RULE + "headers:\n  n: {type: number, values: [1e99999999]}", 4, null, "not a 64-bit number"),
                arguments(
                        RULE + "headers:\n  n: {type: number, values: [1e-99999999]}", 4, null, "not a 64-bit number"),
                arguments(RULE + "headers:\n  n: {type: number, values: [1e309]}", 4, null, "not a 64-bit number"),
                arguments(RULE + "    tags: *\n", 3, null, "tags: '*'"),
                arguments(RULE + "    tags: *paid", 3, null, "is an alias"),
                arguments(RULE + "    tags: !paid", 3, null, "use NOT in sql"),
                arguments(RULE + "    sql: \"x-tenant\" = 'a'", 3, null, "sql: >-"),
                arguments(RULE + "    sql: 'a = 1\n\n\n", 3, null, "not valid YAML"),
                arguments(RULE + "    sql: a = \u0001", 3, null, "U+0001"),
                arguments(RULE + "    sql: a = 'M\uFFFDnchen'", 3, null, "Save it as UTF-8"),
                arguments("rules:\n\t- name: tw", 2, null, "not tabs"),
                arguments(RULE + "    sql:\u00A0a = 1\n", 3, null, "no-break space"),
                arguments("rules:\n  - name:\u00A0tw\n    sql: a = 1\n", 2, null, "no-break space"),
                arguments("```yaml\n" + RULE + "```", 1, null, "Markdown fence"),
                arguments(RULE + "    sql: \"\\UFFFFFFFF\"", 3, null, "not valid YAML"),
                arguments(RULE + "    sql: \"\\U00110000\"", 3, null, "not valid YAML"),
                arguments(RULE + "    sql: \"\\x", 3, null, "not valid YAML"),
                arguments(RULE + "    sql: \"\\u12\n\"", 3, null, "12\\u000a"),
                arguments(RULE + "\"a\\nERROR\\e[2J\": 1", 3, null, "Unknown key 'a\\u000aERROR\\u001b[2J'"),
                arguments(RULE + "k".repeat(79) + "📦📦: 1", 3, null, "k📦...'"),
                arguments(RULE + "    sql: !" + "h".repeat(5000) + "!a b", 3, null, "hhh...."),
                arguments("rules: &all [*all]", 1, null, "is an alias"),
                arguments(RULE + "---\n" + RULE, 4, null, "second YAML document"));
    }

    @ParameterizedTest
    @MethodSource({"wrongShapes", "wrongContents"})
    void namesTheFileLineRuleAndCause(String yaml, int line, String rule, String words) {
        assertThatThrownBy(() -> RuleSetTest.read(yaml)).isInstanceOfSatisfying(InvalidRuleSetException.class, e -> {
            assertThat(e).hasMessageStartingWith("Rule set rules.yaml").hasMessageContaining(words);
            assertThat(e.source()).isEqualTo("rules.yaml");
            assertThat(e.line()).isEqualTo(line);
            assertThat(e.rule()).isEqualTo(rule);
        });
    }
}
