package io.github.camelselective.cli;

import io.github.camelselective.rules.RuleSet;
import java.io.BufferedWriter;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "match",
        sortOptions = false,
        description = "Shows which rules each message matches, and for a miss the condition and value that decided it.")
final class MatchCommand implements Callable<Integer> {
    @Parameters(index = "0", paramLabel = "RULES", description = "A rule set file.")
    private Path ruleFile = Path.of("");

    @Parameters(index = "1", paramLabel = "MESSAGES", description = "A file with one JSON message on each line.")
    private Path messageFile = Path.of("");

    @Option(names = "--rule", paramLabel = "NAME", description = "Try this rule alone.")
    private @Nullable String only;

    @Option(names = "--misses", description = "Leave out the messages that match.")
    private boolean missesOnly;

    @Mixin
    private Output output = new Output();

    @Override
    public Integer call() {
        RuleSet rules = RuleFile.read(ruleFile, output.err());
        MatchResult.Judge judge = new MatchResult.Judge(only == null ? rules.rules() : List.of(rules.rule(only)));
        Progress progress = new Progress(output.err(), "messages read");
        AtomicLong read = new AtomicLong();
        AtomicLong missed = new AtomicLong();
        // The command's own writer flushes each line, which costs more than matching it.
        PrintWriter out = new PrintWriter(new BufferedWriter(output.out()));
        try {
            new MessageFile(messageFile).forEach(message -> {
                MatchResult result = judge.judge(message);
                if (result.isMiss()) {
                    missed.incrementAndGet();
                }
                if (result.isMiss() || !missesOnly) {
                    out.println(output.json() ? Output.toJson(result) : result.toText());
                }
                progress.accept(read.incrementAndGet());
            });
        } finally {
            out.flush();
        }
        if (read.get() == 0) {
            throw new InputException(messageFile + " holds no messages. Write one JSON message on each line.");
        }
        if (!output.json()) {
            output.out()
                    .println(Output.messages(read.get()) + ": " + (read.get() - missed.get()) + " matched, " + missed
                            + " missed.");
        }
        return missed.get() == 0 ? SelectiveCommand.SUCCESS : SelectiveCommand.FINDING;
    }
}
