package io.github.camelselective.cli;

import io.github.camelselective.transport.ParkedMessage;
import io.github.camelselective.transport.ParkingLot.Replayed;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.atomic.AtomicLong;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "parked",
        description = "Shows the messages parked from a consumer's queue, or returns them to it.",
        subcommands = {ParkedCommand.Listing.class, ParkedCommand.Replay.class})
final class ParkedCommand {

    @Command(name = "list", sortOptions = false, description = "Shows parked messages, and consumes none.")
    static final class Listing implements Callable<Integer> {
        @Mixin
        private ParkedOptions options = new ParkedOptions();

        @Mixin
        private Output output = new Output();

        @Override
        public Integer call() throws Exception {
            AtomicLong count = new AtomicLong();
            Progress progress = new Progress(output.err(), "listed");
            List<String> warnings = options.apply(
                    output.err(),
                    (lot, query) -> lot.list(query, message -> {
                        print(message);
                        progress.accept(count.incrementAndGet());
                    }));
            warnings.forEach(warning -> output.err().println("Warning: " + warning));
            if (!output.json()) {
                output.out().println(Output.messages(count.get()) + " listed.");
            }
            return SelectiveCommand.SUCCESS;
        }

        private void print(ParkedMessage message) {
            ParkedEntry entry = ParkedEntry.of(message);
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
            Progress progress = new Progress(output.err(), "replayed");
            Replayed result = options.apply(output.err(), (lot, query) -> lot.replay(query, includeExpired, progress));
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
