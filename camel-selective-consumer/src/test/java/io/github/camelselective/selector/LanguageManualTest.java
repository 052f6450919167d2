package io.github.camelselective.selector;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.camelselective.selector.eval.JsonBody;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;

/** Runs the examples in {@code docs/language.md}. It finds each table by its heading row. */
class LanguageManualTest {
    private static final Path MANUAL = Path.of("..", "docs", "language.md");

    @TestFactory
    Stream<DynamicTest> sqlExamplesGiveTheStatedAnswer() throws IOException {
        return examples(
                "| SQL | Headers | Selected |", row -> assertSelects(Selector.parse(row[0]), row[1], null, row[2]));
    }

    @TestFactory
    Stream<DynamicTest> tagExamplesGiveTheStatedAnswer() throws IOException {
        return examples(
                "| Tags | Headers | Selected |",
                row -> assertSelects(Selector.parse(row[0], null, "tag", false), row[1], null, row[2]));
    }

    @TestFactory
    Stream<DynamicTest> typeExamplesGiveTheStatedAnswerInBothModes() throws IOException {
        return examples("| SQL | Headers | Selected | With `strictTypes` |", row -> {
            assertSelects(Selector.parse(row[0]), row[1], null, row[2]);
            assertSelects(Selector.parse(null, row[0], "tag", true), row[1], null, row[3]);
        });
    }

    @TestFactory
    Stream<DynamicTest> bodyExamplesGiveTheStatedAnswer() throws IOException {
        return examples(
                "| SQL | Body | Selected |", row -> assertSelects(Selector.parse(row[0]), "{}", row[1], row[2]));
    }

    @TestFactory
    Stream<DynamicTest> refusedExamplesAreRefusedAndTheirRemediesAreNot() throws IOException {
        return examples("| Refused | Write |", row -> {
            assertThatThrownBy(() -> Selector.parse(row[0])).isInstanceOf(InvalidSelectorException.class);
            assertThat(Selector.parse(row[1]).warnings()).isEmpty();
        });
    }

    @Test
    void theErrorShownIsTheOneThrown() throws IOException {
        String manual = Files.readString(MANUAL).replace("\r\n", "\n");

        assertThatThrownBy(() -> Selector.parse("region = \"TW\"")).message().isSubstringOf(manual);
    }

    private static void assertSelects(Selector selector, String headers, String body, String expected) {
        Map<?, ?> values = (Map<?, ?>) JsonBody.read(headers);
        Map<String, Object> named = new HashMap<>();
        values.forEach((name, value) -> named.put((String) name, value));

        assertThat(selector.matches(new FakeMessage(named, body)) ? "yes" : "no")
                .isEqualTo(expected);
    }

    private static Stream<DynamicTest> examples(String heading, Consumer<String[]> check) throws IOException {
        List<DynamicTest> tests = new ArrayList<>();
        boolean inTable = false;
        for (String line : Files.readAllLines(MANUAL)) {
            if (inTable && line.startsWith("| `")) {
                String[] cells = Stream.of(line.substring(2, line.length() - 2).split(" \\| ", -1))
                        .map(cell -> cell.replace("`", "").replace("\\|", "|"))
                        .toArray(String[]::new);
                tests.add(DynamicTest.dynamicTest(line, () -> check.accept(cells)));
            }
            inTable = line.equals(heading) || (inTable && line.startsWith("|"));
        }
        assertThat(tests).as("rows under %s", heading).isNotEmpty();
        return tests.stream();
    }
}
