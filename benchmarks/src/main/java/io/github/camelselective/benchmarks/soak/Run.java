package io.github.camelselective.benchmarks.soak;

import java.io.PrintStream;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/** One soak: this thread sends and keeps the books, while another causes faults at even steps of the progress. */
final class Run {
    private static final int BATCH = 250;

    /** The producer stays this far ahead, so that each fault meets full queues and prefetch buffers. */
    private static final int BACKLOG = 5_000;

    private static final long POLL_MILLIS = 100;

    /** A message that still goes round shows itself within this time. */
    private static final long QUIET_MILLIS = 2_000;

    private final Settings settings;
    private final Rig rig;
    private final PrintStream out;
    private final Accounts accounts;
    private final FutureTask<Integer> faults = new FutureTask<>(this::causeFaults);
    private volatile boolean sending = true;
    private long progress = -1;
    private long progressSeconds;

    Run(Settings settings, Rig rig, PrintStream out) {
        this.settings = settings;
        this.rig = rig;
        this.out = out;
        this.accounts = new Accounts(settings.messages());
    }

    Report execute() throws Exception {
        rig.start();
        Thread thread = new Thread(faults, "faults");
        thread.setDaemon(true);
        thread.start();
        send();
        sending = false;
        faults.get();
        settle();
        rig.sample(accounts.arrived());
        // The broker takes back what the consumers still hold, where it can be counted.
        rig.haltConsumers();
        TimeUnit.MILLISECONDS.sleep(QUIET_MILLIS / 2);
        collect();
        Map<String, Long> left = new TreeMap<>(rig.broker().waiting());
        left.values().removeIf(depth -> depth == 0);
        return new Report(
                settings,
                accounts.totals(),
                accounts.findings(),
                left,
                Stream.of(Rig.Fault.values()).map(rig::count).toList(),
                rig.steadySamples());
    }

    /** How many messages are through when this fault, counting from 1, is due. */
    private int mark(int fault) {
        return (int) Math.min(settings.messages(), (long) settings.messages() * fault / (settings.faults() + 1));
    }

    private int causeFaults() throws Exception {
        while (sending && rig.faults() < settings.faults()) {
            if (accounts.sent() - accounts.backlog() < mark(rig.faults() + 1)) {
                TimeUnit.MILLISECONDS.sleep(POLL_MILLIS);
                continue;
            }
            int arrived = accounts.arrived();
            long seconds = rig.seconds();
            rig.sample(arrived);
            out.printf("%5d s %8d arrived: %s%n", seconds, arrived, rig.strike());
        }
        return rig.faults();
    }

    private void send() throws Exception {
        int confirmed = 0;
        while ((confirmed < settings.messages() || !faults.isDone()) && isMoving()) {
            rig.report(accounts);
            if (faults.isDone()) {
                faults.get();
            }
            boolean inDoubt = confirmed < accounts.sent();
            if (!inDoubt && rig.seconds() > settings.sendingTime().toSeconds()) {
                return;
            }
            // A slow restart holds the producer up, or the later faults would find no messages left.
            int to = inDoubt ? accounts.sent() : Math.min(confirmed + BATCH, mark(rig.faults() + 2));
            if (!inDoubt && (to <= confirmed || accounts.backlog() >= BACKLOG)) {
                TimeUnit.MILLISECONDS.sleep(POLL_MILLIS);
                continue;
            }
            try {
                rig.broker().connect();
                accounts.sending(confirmed, to);
                rig.broker().send(confirmed, to);
                confirmed = to;
            } catch (Exception brokerDown) {
                TimeUnit.MILLISECONDS.sleep(5 * POLL_MILLIS);
            }
        }
    }

    /** Parked messages have stayed in their queues until now, through every crash. */
    private void settle() throws Exception {
        long events = -1;
        do {
            boolean complete = accounts.arrived() == accounts.sent();
            if (complete && events == accounts.events() && isEmpty()) {
                return;
            }
            events = complete ? accounts.events() : -1;
            TimeUnit.MILLISECONDS.sleep(complete ? QUIET_MILLIS : 5 * POLL_MILLIS);
            rig.report(accounts);
            // What an outage has set aside is parked too, and is for its consumer to take.
            if (accounts.backlog() == 0) {
                collect();
            }
        } while (isMoving());
    }

    private boolean isEmpty() throws Exception {
        return rig.broker().waiting().values().stream().allMatch(depth -> depth == 0);
    }

    private void collect() throws Exception {
        rig.report(accounts);
        for (Place place : List.of(Place.UNCLAIMED, Place.FAILED)) {
            rig.broker().drain(Order.QUEUE + "." + place.label(), id -> accounts.parked(id, place));
        }
    }

    /** A message that goes round and round is no progress. */
    private boolean isMoving() {
        long now = (long) accounts.arrived() + accounts.sent() + rig.faults();
        if (now != progress) {
            progress = now;
            progressSeconds = rig.seconds();
        }
        return rig.seconds() - progressSeconds <= settings.patience().toSeconds();
    }
}
