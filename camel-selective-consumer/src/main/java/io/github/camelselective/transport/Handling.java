package io.github.camelselective.transport;

import static java.util.Objects.requireNonNull;

import io.github.camelselective.guard.Delivery;
import io.github.camelselective.guard.Ending;
import io.github.camelselective.guard.Failure;
import io.github.camelselective.guard.Outcome;
import io.github.camelselective.guard.ParkReason;
import io.github.camelselective.guard.Recovery;
import io.github.camelselective.guard.Trial;
import io.github.camelselective.guard.Verdict;
import io.github.camelselective.selector.MessageView;
import io.github.camelselective.selector.UnreadableMessageException;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Takes one message from its delivery, or from the parking place, to its end: decide, run, recover, copy, settle. */
final class Handling {
    private static final Logger LOG = LoggerFactory.getLogger(Handling.class);

    /** A waiting message is kept alive, and asks for its turn again, at least this often. */
    private static final long LONGEST_WAIT = 100;

    private final Pipeline pipeline;
    private final Selecting selecting;
    private final Recovery recovery;
    private final Memory memory;
    private final Inbound inbound;
    private final @Nullable ParkedMessage parked;
    private final boolean replay;

    private @Nullable Steps whenItFails;
    private boolean overtakes;
    private boolean hasWaited;
    private boolean inJournal;
    private int earlierFailures;
    private @Nullable Trial trial;
    private @Nullable Failure lastFailure;

    /** With {@code parked}, it replays that copy. */
    Handling(Pipeline pipeline, Inbound inbound, @Nullable ParkedMessage parked) {
        this.pipeline = pipeline;
        this.selecting = pipeline.selecting();
        this.recovery = pipeline.recovery();
        this.memory = pipeline.memory();
        this.inbound = inbound;
        this.parked = parked;
        this.replay = parked != null;
    }

    /** Settles the message, whatever happens. */
    void run() {
        settle(this::handle);
    }

    /** As {@link #run}, on the turn of a later message of the same key, which follows at once if this one fails. */
    void runBefore(Steps later) {
        whenItFails = later;
        run();
    }

    /** As {@link #run}, for a message whose outcome is known. */
    void move(Outcome.Move move) {
        settle(() -> carryOut(move, inbound.delivery().message()));
    }

    @FunctionalInterface
    interface Steps {
        void take() throws Exception;
    }

    private void settle(Steps steps) {
        try {
            steps.take();
        } catch (CancellationException | InterruptedException e) {
            leave();
        } catch (Exception e) {
            LOG.warn("The consumer of {} gives a message back to its broker", pipeline.place(), e);
            leave();
        } finally {
            if (trial != null) {
                recovery.abandon(trial);
            }
            if (hasWaited) {
                pipeline.endWaiting();
            }
        }
    }

    private void handle() throws Exception {
        // Before the selector runs, since that may be what ends the JVM.
        History history = recall();
        if (recovery.policy().endsTheJvm(history.crashes(), inbound.isLastDelivery())) {
            carryOut(recovery.giveUp("the JVM keeps ending while it handles this message"));
            return;
        }
        if (replay || recovery.policy().isSuspect(inbound.deliveries())) {
            memory.add(key(), History.BEGUN_HERE);
            inJournal = true;
        }
        Failure unjudged = history.lastFailure();
        earlierFailures = Math.max(0, history.failures() - 1);
        for (Outcome outcome = decide(); outcome != null; outcome = decide()) {
            Trial current = trialOf(outcome);
            if (unjudged != null && !retries(current, unjudged)) {
                return;
            }
            unjudged = conclude(current, attemptInTurn(current, outcome));
            if (unjudged == null) {
                return;
            }
        }
    }

    private History recall() throws Exception {
        boolean cameBefore = replay || inbound.deliveries() > 1;
        if (!cameBefore && !memory.remembersAny()) {
            return History.NONE;
        }
        List<String> lines = memory.recall(key(), cameBefore);
        inJournal = !lines.isEmpty();
        return History.of(lines);
    }

    private String key() throws Exception {
        return replay ? "parked " + inbound.id() : inbound.id();
    }

    /** Returns null once the message is settled without any of the user's code. */
    private @Nullable Outcome decide() throws Exception {
        Delivery delivery = inbound.delivery();
        Outcome decided = inbound.decided();
        Outcome outcome = decided == null ? selecting.decide(delivery) : decided;
        // A copy may read differently from its original, so one that was selected before is never skipped.
        if (replay && (outcome instanceof Outcome.Move || (selecting.isPlainSkip(outcome) && wasSelected()))) {
            lastFailure = notedFailure();
            carryOut(recovery.giveUp("it failed, and its consumer no longer selects it"));
            return null;
        }
        if (outcome instanceof Outcome.Move move) {
            carryOut(move, delivery.message());
            return null;
        }
        if (outcome instanceof Outcome.Skip && trial == null) {
            selecting.misses().record(null, delivery.message(), outcome);
        }
        if (selecting.isPlainSkip(outcome)) {
            finish(Ending.SKIPPED);
            return null;
        }
        return outcome;
    }

    private boolean wasSelected() {
        Failure noted = notedFailure();
        return noted == null || !noted.exception().startsWith(UnreadableMessageException.class.getName());
    }

    private @Nullable Failure notedFailure() {
        return parked != null && parked.headers().get(SelectiveConstants.EXCEPTION) instanceof String exception
                ? new Failure(Failure.Kind.ORDINARY, exception)
                : null;
    }

    private Trial trialOf(Outcome outcome) throws Exception {
        if (trial == null) {
            trial = new Trial(
                    outcome instanceof Outcome.Skip ? Trial.Target.DISCARD : Trial.Target.ROUTE,
                    inbound.orderKey(),
                    replay ? inbound.id() : null,
                    earlierFailures);
        }
        return trial;
    }

    private Attempt attemptInTurn(Trial current, Outcome outcome) throws Exception {
        Steps later = whenItFails;
        if (later != null) {
            whenItFails = null;
            Attempt attempt = attempt(current, outcome);
            if (attempt.failure() != null) {
                // At once: if the target came back between the two, the later one would strand this one.
                later.take();
            }
            return attempt;
        }
        while (true) {
            awaitTurn(current);
            String key = current.key();
            if (key == null || replay || !recovery.isOutage() || !recovery.setAside().mayHold(key)) {
                return attempt(current, outcome);
            }
            AtomicReference<Attempt> made = new AtomicReference<>();
            boolean hasEarlier = pipeline.replays()
                    .tryOldestOf(key, () -> made.set(made.get() == null ? attempt(current, outcome) : made.get()));
            overtakes = made.get() != null;
            if (overtakes) {
                return requireNonNull(made.get());
            }
            if (!hasEarlier && recovery.isOutage()) {
                return attempt(current, outcome);
            }
        }
    }

    private void awaitTurn(Trial current) throws Exception {
        while (true) {
            // What has arrived is still tried once while the route is suspended, as a stop begins that way.
            boolean held = pipeline.isSuspended() && (replay || current.failures() > 0 || recovery.isOutage());
            long wait = held ? LONGEST_WAIT : recovery.waitBefore(current, Pipeline.now());
            if (wait == 0) {
                return;
            }
            pause(Math.min(wait, LONGEST_WAIT));
        }
    }

    private void pause(long millis) throws Exception {
        if (!hasWaited) {
            hasWaited = true;
            pipeline.beginWaiting();
        }
        if (pipeline.isStopping() && inbound.isLastDelivery()) {
            throw new CancellationException("Camel may be waiting for the messages behind this one");
        }
        inbound.keepAlive();
        pipeline.retrier().pause(millis);
    }

    private Attempt attempt(Trial current, Outcome outcome) throws InterruptedException {
        if (replay || current.failures() > 0 || recovery.isOutage() || inbound.isLastDelivery()) {
            inbound.keepThroughFailures();
        }
        return pipeline.inRoute(replay, () -> Attempt.make(selecting, inbound, outcome, replay));
    }

    /** Returns a failure that is still to be judged, or null once the message is settled. */
    private @Nullable Failure conclude(Trial current, Attempt attempt) throws Exception {
        Failure failure = attempt.failure();
        if (failure == null) {
            boolean succeeded = attempt.ending() != Ending.FAILED;
            if (succeeded && overtakes) {
                recovery.setAside().overtake(requireNonNull(current.key()));
            }
            if (succeeded && recovery.succeeded(current, Pipeline.now())) {
                LOG.info("The outage of {} is over", pipeline.place());
                pipeline.replays().wake();
            }
            finish(attempt.ending());
            return null;
        }
        if (inbound.canRunAgain()) {
            // A stop may be why the route failed, so it is no attempt. Only the stop ends this wait.
            while (pipeline.isStopping()) {
                pause(LONGEST_WAIT);
            }
            return failure;
        }
        // The verdict falls at the next delivery, which can be to a replica.
        lastFailure = failure;
        if (inbound.isLastDelivery()) {
            park("it failed, and the broker would not deliver it again", null);
        }
        giveBack(current.failures() + 1, true);
        return null;
    }

    /** Has the failure judged. Returns false once the message is settled. */
    private boolean retries(Trial current, Failure failure) throws Exception {
        lastFailure = failure;
        boolean lastChance = inbound.isLastDelivery() && !inbound.keepThroughFailures();
        boolean wasOutage = recovery.isOutage();
        Verdict verdict = recovery.failed(current, failure, lastChance, Pipeline.now());
        pipeline.logFailure(current, failure, wasOutage);
        if (verdict instanceof Verdict.Retry) {
            count(Ending.RETRIED);
            return true;
        }
        carryOut(verdict);
        return false;
    }

    private void carryOut(Verdict verdict) throws Exception {
        if (verdict instanceof Verdict.Park park) {
            finish(park(park.detail(), park.streak()) ? Ending.RETRIED : Ending.FAILED);
        } else if (verdict instanceof Verdict.Drop drop) {
            LOG.warn("The consumer of {} drops a message, as onFailure=drop asks: {}", pipeline.place(), drop.detail());
            finish(Ending.FAILED);
        } else {
            count(Ending.RETRIED);
            giveBack(0, false);
        }
    }

    /** Returns whether the message is set aside, and so will come again. */
    private boolean park(String detail, @Nullable String streak) throws Exception {
        boolean setAside = streak != null && pipeline.replays().record(streak);
        copy(new Place.Parked(pipeline.sign(Note.of(ParkReason.FAILED, detail, inbound.origin(), inbound.expiry()))
                .with(SelectiveConstants.STREAK, streak)
                .with(SelectiveConstants.EXCEPTION, lastFailure == null ? null : lastFailure.exception())));
        if (setAside) {
            pipeline.replays().landed(requireNonNull(streak));
        } else {
            LOG.warn("The consumer of {} has parked a message: {}", pipeline.place(), detail);
        }
        selecting.misses().record(null, inbound.delivery().message(), new Outcome.Park(ParkReason.FAILED, detail));
        return setAside;
    }

    private void carryOut(Outcome.Move move, MessageView message) throws Exception {
        selecting.misses().record(null, message, move);
        if (move instanceof Outcome.Park park) {
            copy(new Place.Parked(Note.of(park.reason(), park.detail(), inbound.origin(), inbound.expiry())));
        } else {
            copy(move instanceof Outcome.HandOn handOn ? new Place.Owner(handOn.owner()) : new Place.Others());
        }
        finish(Ending.of(move));
    }

    private void copy(Place place) throws InterruptedException {
        pipeline.retrier()
                .insist(place instanceof Place.Parked ? "park a message" : "hand a message on", () -> {
                    inbound.keepAlive();
                    copyWithRoom(place);
                    return true;
                });
    }

    /** The note gives way before the message does. */
    private void copyWithRoom(Place place) throws Exception {
        try {
            inbound.copyTo(place);
        } catch (NoRoomException e) {
            Optional<Note> shorter = place instanceof Place.Parked copy ? copy.note().shorter() : Optional.empty();
            copyWithRoom(new Place.Parked(shorter.orElseThrow(() -> e)));
        }
    }

    private void finish(Ending ending) throws Exception {
        try {
            inbound.acknowledge();
        } catch (Exception e) {
            LOG.warn("The consumer of {} could not acknowledge a message, which may come again", pipeline.place(), e);
        }
        if (inJournal) {
            memory.clear(key());
        }
        count(ending);
    }

    private void giveBack(int failures, boolean tellReplicas) throws Exception {
        if (inJournal) {
            memory.clear(key());
        }
        if (failures > 0 && lastFailure != null) {
            String line = History.failed(failures, lastFailure);
            memory.remember(key(), line);
            if (tellReplicas) {
                memory.add(key(), line);
            }
        }
        inbound.giveBack();
    }

    /** The consumer is stopping, or the broker has taken the message back. */
    private void leave() {
        try {
            if (trial != null && !replay && inbound.isLastDelivery() && inbound.canRunAgain()) {
                carryOut(recovery.stopped(trial));
                return;
            }
        } catch (Exception e) {
            LOG.error("The consumer of {} could not park a message that will not come again", pipeline.place(), e);
        }
        try {
            giveBack(trial == null || replay ? 0 : trial.failures(), false);
        } catch (Exception e) {
            LOG.debug("The broker takes a message of {} back by itself", pipeline.place(), e);
        }
    }

    private void count(Ending ending) {
        for (int i = inbound.size(); i > 0; i--) {
            selecting.tally().count(ending);
        }
    }

    /** Parks a message for good that was set aside, without another attempt. */
    void retire(String detail) {
        lastFailure = notedFailure();
        settle(() -> carryOut(recovery.giveUp(detail)));
    }
}
