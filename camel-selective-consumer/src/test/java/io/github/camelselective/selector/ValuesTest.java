package io.github.camelselective.selector;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.camelselective.selector.eval.Values;
import java.math.BigDecimal;
import java.time.DayOfWeek;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ValuesTest {
    private static final byte[] BINARY_SEVEN = {0, 0, 0, 7};

    @ParameterizedTest
    @ValueSource(strings = {"7", "+7", "007", "7.", "7.0", ".7e1", "70E-1", " \t\r\n\f7 "})
    void textSpellsADecimalNumber(String text) {
        assertThat(matches("x = 7", text)).isTrue();
        assertThat(Values.number(text, true)).isNull();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "",
                " ",
                "-",
                ".",
                "0x7",
                "7L",
                "7d",
                "7e",
                "1,000",
                "1_0",
                "NaN",
                "Infinity",
                "７",
                "\u00a07",
                "7 7"
            })
    void otherTextSpellsNoNumber(String text) {
        assertThat(Values.number(text, false)).isNull();
    }

    @Test
    void textSpellsABooleanInAnyAsciiCase() {
        assertThat(Values.bool(" tRuE\n", false)).isTrue();
        assertThat(Values.bool("False", false)).isFalse();
        assertThat(Values.bool("falſe", false)).isNull();
        assertThat(Values.bool("true", true)).isNull();
    }

    @Test
    void enumsUuidsCharactersAndUtf8AreText() {
        assertThat(matches("x = 'MONDAY'", DayOfWeek.MONDAY)).isTrue();
        assertThat(matches("x ENDSWITH '-000000000002'", new UUID(1, 2))).isTrue();
        assertThat(matches("x = 'y'", 'y')).isTrue();
        assertThat(matches("x = '台北'", "台北".getBytes(UTF_8))).isTrue();
        assertThat(matches("x > 100", "150".getBytes(UTF_8))).isTrue();
    }

    @Test
    void aBigDecimalReadsAsItsTextWould() {
        assertThat(matches("x = 0.1", new BigDecimal("0.10"))).isTrue();
        assertThat(matches("x > 9007199254740992", new BigDecimal("9007199254740993")))
                .isTrue();
        assertThat(matches("x / 4 = 2.5", new BigDecimal("10.00"))).isTrue();
    }

    @Test
    void textIsOrderedByCodePoint() {
        assertThat(matches("x > 'ｚ'", "📦")).isTrue();
    }

    @Test
    void aValueOfAnotherClassIsPresentButUnlikeEverything() {
        for (Object value : List.of(Instant.EPOCH, new AtomicInteger(1))) {
            assertThat(matches("x IS NOT NULL AND NOT (x = x OR x <> x OR x = 1 OR x <> 1 OR x LIKE '%')", value))
                    .isTrue();
        }
    }

    @Test
    void binaryEqualsNoText() {
        assertThat(matches("x IS NOT NULL AND NOT (x = '7' OR x LIKE '%' OR x)", BINARY_SEVEN))
                .isTrue();
        assertThat(matches("x NOT LIKE '%'", new byte[] {(byte) 0xff})).isTrue();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"x = 7", "NOT (x > 1.5)", "x IN (7)", "x + 1 = 8", "one < x", "x = 7 OR one = 2 AND body.y = 1"})
    void binaryIsUnreadableAsANumber(String sql) {
        assertThatThrownBy(() -> matches(sql, BINARY_SEVEN))
                .isInstanceOf(UnreadableMessageException.class)
                .hasMessageStartingWith("x holds bytes");
    }

    @Test
    void anUnreadableHeaderIsHarmlessWhenAnotherTermDecides() {
        MessageView throwing = name -> {
            if (name.equals("x")) {
                throw new UnreadableMessageException("x is cut short", null);
            }
            return 1;
        };

        assertThat(matches("x = 7 OR one = 1", BINARY_SEVEN)).isTrue();
        assertThat(matches("x = 7 AND missing = 1", BINARY_SEVEN)).isFalse();
        assertThat(Selector.parse("x = 'a' OR one = 1").matches(throwing)).isTrue();
        assertThatThrownBy(() -> Selector.parse("x IS NULL").matches(throwing)).hasMessage("x is cut short");
    }

    private static boolean matches(String sql, Object x) {
        return Selector.parse(sql).matches(Map.of("x", x, "one", 1)::get);
    }
}
