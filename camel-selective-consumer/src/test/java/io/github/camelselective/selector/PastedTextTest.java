package io.github.camelselective.selector;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Selectors that were copied from a web page, a chat or another URI. */
class PastedTextTest {
    private static Selector tags(String tags) {
        return Selector.parse(tags, null, "tag", false);
    }

    @ParameterizedTest
    @ValueSource(chars = {'\u00A0', '\u3000', '\u202F', '\u2007', '\u2003', '\u2028', '\u0085', '\u000B'})
    void anySpaceSeparatesWordsAndStaysItselfInALiteral(char space) {
        String sql = " region = 'TW' AND NOT body.n IN (1, 2) ";
        assertThat(Selector.parse(sql.replace(' ', space))).isEqualTo(Selector.parse(sql));
        assertThat(tags(" paid || shipped ".replace(' ', space))).isEqualTo(tags("paid||shipped"));
        assertThat(tags(space + "*").matchesEverything()).isTrue();
        assertThatThrownBy(() -> tags("paid OR shipped".replace(' ', space))).hasMessageContaining("paid || shipped");

        for (Selector literal : new Selector[] {Selector.parse("tag = 'a" + space + "b'"), tags("a" + space + "b")}) {
            assertThat(literal.matches(name -> "a" + space + "b")).isTrue();
            assertThat(literal.matches(name -> "a b")).isFalse();
        }
        assertThat(Selector.parse("n = 5").matches(name -> space + "5")).isFalse();
    }

    @Test
    void anEncodedPercentSignKeepsItsMeaningAndGetsAWarningWithBothSpellings() {
        Selector selector = Selector.parse("sku LIKE 'A%25'");

        assertThat(selector.matches(name -> "AB25")).isTrue();
        assertThat(selector.matches(name -> "AB")).isFalse();
        assertThat(selector.warnings()).singleElement().asString().contains("'A%'", "'A%%25'");
        assertThat(Selector.parse("sku LIKE 'A%%25'")).isEqualTo(selector);
    }

    @ParameterizedTest
    @ValueSource(strings = {"a LIKE 'A%%25'", "a LIKE 'A!%25' ESCAPE '!'", "a = 'A%25'", "a CONTAINS '%25'"})
    void noWarningWhereThePercentSignIsPlainlyMeant(String sql) {
        assertThat(Selector.parse(sql).warnings()).isEmpty();
    }
}
