package io.github.camelselective.benchmarks.soak;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SoakTest {
    @Test
    void aTinyRunOnArtemisLosesNothingThroughEachKindOfFault(@TempDir Path folder) throws Exception {
        Report report = Soak.run(Settings.parse(
                List.of("artemis", "--messages", "2000", "--faults", "4", "--folder", folder.toString())));

        assertThat(report.findings()).isEmpty();
        assertThat(report.faults()).containsExactly(1, 1, 1, 1);
        assertThat(report.totals().sent()).isEqualTo(2_000);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            kafka                    | Give artemis or rabbitmq
            artemis --messages       | each with its value
            artemis --messages 1e6   | --messages takes a whole number
            artemis --message 5      | There is no option --message
            artemis --consumer stock | selective or filter
            """)
    void refusesBadArguments(String arguments, String explanation) {
        assertThatThrownBy(() -> Settings.parse(List.of(arguments.split(" ", -1))))
                .hasMessageContaining(explanation);
    }
}
