package io.github.camelselective.cli;

import io.github.camelselective.analysis.Answer;
import io.github.camelselective.analysis.Coverage;
import io.github.camelselective.rules.RuleSet;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "check",
        sortOptions = false,
        description = {
            "Proves that a rule set claims every message, or prints one that it does not.",
            "Also warns of overlaps, and of rules that never match or never come first."
        })
final class CheckCommand implements Callable<Integer> {
    @Parameters(paramLabel = "RULES", description = "A rule set file.")
    private Path file = Path.of("");

    @Option(names = "--strict", description = "Exit with status 1 on a warning too.")
    private boolean strict;

    @Option(names = "--max-overlaps", paramLabel = "N", description = "List at most this many. Default: 100.")
    private int maxOverlaps = 100;

    @Option(names = "--timeout", paramLabel = "SECONDS", description = "Give up after this long. Default: 10.")
    private double timeout = 10;

    @Mixin
    private Output output = new Output();

    @Override
    public Integer call() {
        if (maxOverlaps < 0) {
            throw new InputException("--max-overlaps is " + maxOverlaps + ". Give 0 or more.");
        }
        if (!(timeout > 0)) {
            throw new InputException("--timeout is " + timeout + ". Give a number of seconds above 0.");
        }
        RuleSet rules = RuleFile.read(file, output.err());
        Coverage coverage = Coverage.of(rules, Duration.ofNanos((long) (timeout * 1e9)), maxOverlaps);
        CheckReport report = CheckReport.of(rules, coverage);
        if (output.json()) {
            output.printJson(report);
        } else {
            report.print(output.out());
        }
        return coverage.gap() instanceof Answer.None && !(strict && coverage.hasWarnings())
                ? SelectiveCommand.SUCCESS
                : SelectiveCommand.FINDING;
    }
}
