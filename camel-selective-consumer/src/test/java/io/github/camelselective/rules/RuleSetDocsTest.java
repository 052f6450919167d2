package io.github.camelselective.rules;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.io.StringReader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

class RuleSetDocsTest {
    /** The fenced blocks of one language under one heading of the page. */
    static List<String> blocks(String heading, String language) throws IOException {
        String page = Files.readString(Path.of("../docs/rule-sets.md")).replace("\r\n", "\n");
        String section = page.substring(page.indexOf("# " + heading)).split("\n## ", 2)[0];
        return Pattern.compile("```" + language + "\n(.*?)\n```", Pattern.DOTALL)
                .matcher(section)
                .results()
                .map(block -> block.group(1))
                .toList();
    }

    private static RuleSet example(String heading) throws IOException {
        return RuleSet.read(new StringReader(blocks(heading, "yaml").get(0)), "regions.yaml");
    }

    @Test
    void theOpeningExampleNeedsBothTagAndRegion() throws IOException {
        Rule jp = example("Rule sets").rule("jp");

        assertThat(jp.selector().matches(Map.of("region", "JP", "tag", "paid")::get))
                .isTrue();
        assertThat(jp.selector().matches(Map.of("region", "JP")::get)).isFalse();
    }

    @Test
    void thePromisesMeanWhatTheirCommentsSay() throws IOException {
        RuleSet rules = example("Header promises");

        assertThat(rules.headers().get("region").required()).isFalse();
        assertThat(rules.headers().get("tier").required()).isTrue();
        assertThat(rules.headers().get("store").values()).containsExactly("7", "42");
        assertThat(rules.rule("everything").selector().matchesEverything()).isTrue();
    }

    @Test
    void theFoldedSelectorArrivesWhole() throws IOException {
        Rule acme = example("Writing selectors in YAML").rule("acme");

        assertThat(acme.selector().matches(Map.of("tag", "007", "x-tenant", "acme", "note", "ticket")::get))
                .isTrue();
        assertThat(acme.selector().matches(Map.of("tag", "no", "x-tenant", "acme", "note", "ticket #1: open")::get))
                .isFalse();
    }

    @Test
    void theMistakeGivesTheErrorShown() throws IOException {
        assertThatThrownBy(() -> example("Mistakes"))
                .hasMessage(blocks("Mistakes", "text").get(0));
    }
}
