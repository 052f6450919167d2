package io.github.camelselective.rules;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.entry;

import io.github.camelselective.rules.HeaderPromise.ValueType;
import io.github.camelselective.selector.Selector;
import java.io.ByteArrayInputStream;
import java.io.StringReader;
import java.math.BigDecimal;
import java.nio.charset.Charset;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RuleSetTest {
    private static final String CITIES = """
            rules:
              - name: munich
                sql: city = 'München'
              - name: paid
                tags: paid
                to: direct:paid
            """;

    static RuleSet read(String yaml) {
        return RuleSet.read(new StringReader(yaml), "rules.yaml");
    }

    private static RuleSet read(String yaml, String charset) {
        return RuleSet.read(new ByteArrayInputStream(yaml.getBytes(Charset.forName(charset))), "rules.yaml");
    }

    @Test
    void keepsRulesInOrderWithTheirSelectorsAndDestinations() {
        assertThat(read(CITIES).rules())
                .containsExactly(
                        new Rule("munich", Selector.parse("city = 'München'")),
                        new Rule("paid", Selector.parse("TAGS = 'paid'"), "direct:paid"));
    }

    @Test
    void hasDefaultsForItsSettings() {
        RuleSet defaults = read(CITIES);
        assertThat(defaults.tagHeader()).isEqualTo("tag");
        assertThat(defaults.strictTypes()).isFalse();
    }

    @Test
    void appliesSettingsWrittenAfterTheRules() {
        Selector selector = read("rules: [{name: a, tags: paid, sql: n > 1}]\ntagHeader: kind\nstrictTypes: true")
                .rule("a")
                .selector();

        assertThat(selector.matches(Map.of("kind", "paid", "n", 2)::get)).isTrue();
        assertThat(selector.matches(Map.of("kind", "paid", "n", "2")::get)).isFalse();
        assertThat(selector.matches(Map.of("tag", "paid", "n", 2)::get)).isFalse();
    }

    @ParameterizedTest
    @ValueSource(strings = {"no", "on", "007", "true", "1.50", "0x1F", "1e3", "2026-01-01"})
    void keepsTagsAndNamesAsText(String word) {
        Rule rule = read("rules:\n  - name: " + word + "\n    tags: " + word).rule(word);

        assertThat(rule.selector().matches(Map.of("tag", word)::get)).isTrue();
    }

    @ParameterizedTest
    @ValueSource(strings = {"UTF-8", "UTF-16LE", "UTF-16BE", "UTF-32LE", "UTF-32BE"})
    void readsEveryUnicodeEncodingWithOrWithoutAMark(String charset) {
        assertThat(read(CITIES, charset).rules()).isEqualTo(read(CITIES).rules());
        assertThat(read("\uFEFF" + CITIES, charset).rules())
                .isEqualTo(read(CITIES).rules());
    }

    @ParameterizedTest
    @ValueSource(strings = {"\r\n", "\r", "  \n\n"})
    void readsEveryLineEnding(String ending) {
        assertThat(read(CITIES.replace("\n", ending)).rules())
                .isEqualTo(read(CITIES).rules());
    }

    @Test
    void ignoresDocumentMarkers() {
        assertThat(read("---\n" + CITIES + "---\n").rules())
                .isEqualTo(read(CITIES).rules());
    }

    @Test
    void namesTheLineThatIsInAnotherEncoding() {
        assertThatThrownBy(() -> read(CITIES, "windows-1252")).hasMessageContainingAll("line 3", "Save it as UTF-8");
    }

    @Test
    void expandsAliases() {
        RuleSet rules = read("rules: [{name: a, sql: &big n > 9}, {name: b, sql: *big}]");

        assertThat(rules.rule("b").selector()).isEqualTo(Selector.parse("n > 9"));
    }

    @Test
    void readsHeaderPromises() {
        RuleSet rules = read("""
                headers:
                  region: [TW, NO]
                  amount: number
                  tier: {values: [1, 2], required: true}
                  rate: [1, 2.5]
                  agent: [007, 8]
                  quoted: ['1']
                  gift: [true]
                  store: {type: text, values: [7]}
                  count: {type: integer, required: true}
                  id: {required: true}
                """ + CITIES);

        assertThat(rules.headers())
                .containsExactly(
                        entry("region", new HeaderPromise(ValueType.TEXT, List.of("TW", "NO"), false)),
                        entry("amount", new HeaderPromise(ValueType.NUMBER, List.of(), false)),
                        entry("tier", new HeaderPromise(ValueType.INTEGER, List.of(1L, 2L), true)),
                        entry(
                                "rate",
                                new HeaderPromise(
                                        ValueType.NUMBER, List.of(BigDecimal.ONE, new BigDecimal("2.5")), false)),
                        entry("agent", new HeaderPromise(ValueType.TEXT, List.of("007", "8"), false)),
                        entry("quoted", new HeaderPromise(ValueType.TEXT, List.of("1"), false)),
                        entry("gift", new HeaderPromise(ValueType.BOOLEAN, List.of(true), false)),
                        entry("store", new HeaderPromise(ValueType.TEXT, List.of("7"), false)),
                        entry("count", new HeaderPromise(ValueType.INTEGER, List.of(), true)),
                        entry("id", new HeaderPromise(ValueType.ANY, List.of(), true)));
    }

    @Test
    void saysWhereASelectorsWarningComesFrom() {
        assertThat(read("rules:\n  - name: eu\n    sql: region = emea").warnings())
                .singleElement()
                .asString()
                .contains("rules.yaml, line 2, rule 'eu'", "emea");
    }

    @Test
    void listsTheNamesWhenAskedForAnUnknownRule() {
        assertThatThrownBy(() -> read(CITIES).rule("Paid"))
                .isInstanceOf(InvalidRuleSetException.class)
                .hasMessageContainingAll("rules.yaml", "'Paid'", "munich, paid");
    }

    @Test
    void holdsRulesBuiltInCodeToTheSameStandard() {
        Rule lenient = new Rule("a", Selector.parse("n > 1"));
        Rule strict = new Rule("b", Selector.parse("paid", null, "kind", true));

        assertThat(RuleSet.of(List.of(strict), "kind").tagHeader()).isEqualTo("kind");
        assertThat(RuleSet.of(List.of(strict), "kind").strictTypes()).isTrue();
        assertThatThrownBy(() -> RuleSet.of(List.of())).hasMessageContaining("no rules");
        assertThatThrownBy(() -> RuleSet.of(List.of(lenient, lenient))).hasMessageContaining("has this name");
        assertThatThrownBy(() -> RuleSet.of(List.of(lenient, strict))).hasMessageContaining("same strictTypes");
        assertThatThrownBy(() -> RuleSet.of(List.of(lenient), " ")).hasMessageContaining("'tagHeader' is blank");
        assertThatThrownBy(() -> new Rule("a b", lenient.selector())).hasMessageContaining("cannot name a rule");
    }

    @Test
    @Timeout(60)
    void readsThirtyThousandRules() {
        StringBuilder yaml = new StringBuilder("rules:\n");
        for (int i = 0; i < 30_000; i++) {
            yaml.append("  - name: tenant-%d\n    tags: paid || shipped\n".formatted(i))
                    .append("    sql: tenant = 't%d' AND region IN ('TW', 'JP') AND amount > 100\n".formatted(i))
                    .append("    to: jms:queue:tenant.%d\n".formatted(i));
        }

        RuleSet rules = read(yaml.toString());

        assertThat(rules.rules()).hasSize(30_000);
        assertThat(rules.rule("tenant-29999").to()).isEqualTo("jms:queue:tenant.29999");
        assertThatThrownBy(() -> rules.rule("nobody")).hasMessageEndingWith("and 29980 more.");
    }

    @Test
    @Timeout(60)
    void refusesWhatIsBeyondTheLimits() {
        StringBuilder aliases = new StringBuilder("a0: &a0 [x, x]\n");
        for (int i = 1; i < 60; i++) {
            aliases.append("a%d: &a%d [*a%d, *a%d]\n".formatted(i, i, i - 1, i - 1));
        }

        assertThatThrownBy(() -> read(aliases.toString())).hasMessageContaining("aliases expand it");
        assertThatThrownBy(() -> read("rules: " + "[".repeat(100_000))).hasMessageContaining("16 levels");
        assertThatThrownBy(() -> read(CITIES + "#".repeat(SizeLimit.OF_THIS_JVM.characters())))
                .hasMessageContaining("longer than " + SizeLimit.OF_THIS_JVM.characters());
    }
}
