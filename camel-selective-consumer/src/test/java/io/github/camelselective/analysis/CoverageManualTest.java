package io.github.camelselective.analysis;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;

class CoverageManualTest {
    @Test
    void eachExampleLeavesUnclaimedWhatTheManualSays() throws IOException {
        List<String[]> rows = Files.readAllLines(Path.of("../docs/coverage.md")).stream()
                .dropWhile(line -> !line.startsWith("| `headers` | Rules"))
                .skip(2)
                .takeWhile(line -> line.startsWith("|"))
                .map(line -> line.replace("`", "").split("\\|", -1))
                .toList();

        assertThat(rows).hasSizeGreaterThan(5).allSatisfy(row -> {
            Answer gap = Coverage.gap(Rules.of(row[1].isBlank() ? null : row[1], row[2].strip()), Rules.AMPLE);
            String none = gap instanceof Answer.None ? "nothing" : gap.toString();
            assertThat(gap instanceof Answer.Found found ? found.message().toString() : none)
                    .isEqualTo(row[3].strip());
        });
    }
}
