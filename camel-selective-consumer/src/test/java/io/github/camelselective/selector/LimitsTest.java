package io.github.camelselective.selector;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.Map;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LimitsTest {
    private static final int MIB = 1 << 20;

    @Test
    void evaluatesTenThousandOrTerms() {
        Selector selector = Selector.parse(chain(10_000, i -> "(a = " + i + ")", " OR "));

        assertThat(selector.matches(Map.of("a", 9_999)::get)).isTrue();
        assertThat(selector.matches(Map.of("a", -1)::get)).isFalse();
        assertThat(selector.whyNot(Map.of("a", -1)::get)).endsWith("and so on").hasSizeLessThan(300);
    }

    @Test
    void evaluatesListsOfFiftyThousandValues() {
        Selector selector = Selector.parse("a IN (" + chain(50_000, i -> "'v" + i + "'", ",") + ") AND b IN ("
                + chain(50_000, Integer::toString, ",") + ")");

        assertThat(selector.matches(Map.of("a", "v49999", "b", 49_999)::get)).isTrue();
        assertThat(selector.whyNot(Map.of("a", "v1", "b", 50_000)::get))
                .startsWith("b IN (0, 1,")
                .hasSizeLessThan(200);
    }

    @Test
    void evaluatesAndPrintsALongArithmeticChain() {
        Selector selector = Selector.parse(chain(50_000, i -> "a * 2", " + ") + " = 100000");

        assertThat(selector.matches(Map.of("a", 1)::get)).isTrue();
        assertThat(Selector.parse(selector.toString()).tree()).isEqualTo(selector.tree());
    }

    @Test
    void acceptsOneMebibyteAndNoMore() {
        String text = "x".repeat(MIB - "a = ''".length());

        assertThat(Selector.parse("a = '" + text + "'").matches(Map.of("a", text)::get))
                .isTrue();
        assertThatThrownBy(() -> Selector.parse("a = '" + text + "x'"))
                .isInstanceOf(InvalidSelectorException.class)
                .hasMessageContaining("1 MiB");
    }

    @ParameterizedTest
    @CsvSource(quoteCharacter = '`', textBlock = """
            `(`,                    a = 1, `)`,            ``
            `NOT `,                 a = 1, ``,             ``
            `NOT (`,                a = 1, `)`,            ``
            `b = 2 OR a = 1 AND (`, a = 1, `) IS NOT FALSE`, ``
            `- `,                   a,     ``,             ` = 1`
            `0 + 1 * -(`,           a,     `)`,            ` = 1`
            `UPPER(`,               c,     `)`,            ` = 'X'`
            """)
    void acceptsTwoHundredLevelsAndNoMore(String open, String core, String close, String end) {
        IntFunction<String> nested = depth -> open.repeat(depth) + core + close.repeat(depth) + end;
        Selector deepest = Selector.parse(nested.apply(200));

        assertThat(deepest.matches(Map.of("a", 1, "c", "x")::get)).isTrue();
        assertThat(deepest.whyNot(Map.of("a", 2)::get)).contains(" is ");
        assertThat(Selector.parse(deepest.toString())).isEqualTo(deepest);
        for (int depth : new int[] {201, 20_000}) {
            assertThatThrownBy(() -> Selector.parse(nested.apply(depth)))
                    .isInstanceOf(InvalidSelectorException.class)
                    .hasMessageContaining("200 levels");
        }
    }

    @ParameterizedTest
    @CsvSource({"9, ''", "1_, x", "a., ' ='", "a-, a", "'''''', x", "/*, ''"})
    void refusesOneHugeTokenWithAShortMessage(String piece, String end) {
        assertThatThrownBy(() -> Selector.parse(piece.repeat(300_000) + end + " ="))
                .isInstanceOf(InvalidSelectorException.class)
                .message()
                .hasSizeLessThan(500);
    }

    @Test
    void matchesManyWildcardsWithoutBacktracking() {
        Selector selector = Selector.parse("a LIKE '" + "%a_".repeat(20) + "%b'");

        assertThat(selector.matches(Map.of("a", "a".repeat(10_000))::get)).isFalse();
        assertThat(selector.matches(Map.of("a", "a".repeat(10_000) + "b")::get)).isTrue();
    }

    private static String chain(int length, IntFunction<String> link, String separator) {
        return IntStream.range(0, length).mapToObj(link).collect(joining(separator));
    }
}
