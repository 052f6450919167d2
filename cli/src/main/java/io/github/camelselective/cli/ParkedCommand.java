package io.github.camelselective.cli;

import io.github.camelselective.transport.ParkedQuery;
import io.github.camelselective.transport.Parking;
import io.github.camelselective.transport.Parking.Replayed;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "parked",
        description = "Shows the messages parked from a consumer's queue, or returns them to it.",
        subcommands = {ParkedCommand.Listing.class, ParkedCommand.Replay.class})
final class ParkedCommand {

    /** A mistyped queue and a mistyped selector both find nothing, which must not pass for "it is not parked". */
    private static String whyNone(Parking lot, ParkedQuery query) throws Exception {
        AtomicLong others = new AtomicLong();
        if (query.reason() != null || !query.selector().matchesEverything()) {
            lot.list(new ParkedQuery(null, ParkedQuery.ALL.selector(), 1), message -> others.incrementAndGet());
        }
        return others.get() > 0
                ? "Messages are parked from this queue, but none that these options ask for."
                        + " 'parked list' without --sql, --tags and --reason shows them."
                : "Nothing is parked from this queue. If something should be, check that the URI names the queue that"
                        + " is consumed, not a parking queue, and has the consumer's unclaimedQueue and failedQueue.";
    }

    @Command(name = "list", sortOptions = false, description = "Shows parked messages, and consumes none.")
    static final class Listing implements Callable<Integer> {
        @Mixin
        private ParkedOptions options = new ParkedOptions();

        @Option(
                names = "--rules",
                paramLabel = "FILE",
                description = "Show which rules of this rule set match each message, or why none does.")
        private @Nullable Path ruleFile;

        @Mixin
        private Output output = new Output();

        @Override
        public Integer call() throws Exception {
            MatchResult.Judge judge = ruleFile == null
                    ? null
                    : new MatchResult.Judge(
                            RuleFile.read(ruleFile, output.err()).rules());
            AtomicLong count = new AtomicLong();
            List<String> warnings = options.apply(output.err(), (lot, query) -> {
                Progress progress = new Progress(output.err(), "listed");
                List<String> cutShort = lot.list(query, message -> {
                    print(ParkedEntry.of(message, judge));
                    progress.accept(count.incrementAndGet());
                });
                if (count.get() == 0) {
                    output.err().println(whyNone(lot, query));
                }
                return cutShort;
            });
            warnings.forEach(warning -> output.err().println("Warning: " + warning));
            if (!output.json()) {
                output.out().println(Output.messages(count.get()) + " listed.");
            }
            return SelectiveCommand.SUCCESS;
        }

        private void print(ParkedEntry entry) {
            if (output.json()) {
                output.printJson(entry);
            } else {
                entry.print(output.out());
            }
        }
    }

    @Command(name = "replay", sortOptions = false, description = "Returns parked messages to their queue.")
    static final class Replay implements Callable<Integer> {
        @Mixin
        private ParkedOptions options = new ParkedOptions();

        @Option(names = "--include-expired", description = "Also return messages whose original expiry has passed.")
        private boolean includeExpired;

        @Mixin
        private Output output = new Output();

        @Override
        public Integer call() throws Exception {
            Replayed result = options.apply(output.err(), (lot, query) -> {
                Replayed done = lot.replay(query, includeExpired, new Progress(output.err(), "replayed"));
                if (done.replayed() + done.expired() == 0) {
                    output.err().println(whyNone(lot, query));
                }
                return done;
            });
            if (output.json()) {
                output.printJson(result);
            } else {
                output.out().println(Output.messages(result.replayed()) + " replayed.");
                if (result.expired() > 0) {
                    output.out()
                            .println(Output.messages(result.expired())
                                    + " expired and stayed parked. Add --include-expired to replay those too.");
                }
            }
            return SelectiveCommand.SUCCESS;
        }
    }
}
