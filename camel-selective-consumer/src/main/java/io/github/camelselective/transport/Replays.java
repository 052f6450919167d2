package io.github.camelselective.transport;

import io.github.camelselective.guard.ParkReason;
import io.github.camelselective.guard.Recovery;
import io.github.camelselective.guard.SetAside;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.CancellationException;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Brings back what outages have set aside. It runs the parked copies through the route itself, so a replay reaches
 * this consumer and no other. The journal holds the names of the streaks that still have copies, for the next start.
 */
final class Replays implements Runnable {
    private static final Logger LOG = LoggerFactory.getLogger(Replays.class);
    private static final Pattern STREAK = Pattern.compile("\\p{Alnum}{1,40}");

    /** How often the journal is read for what a replica has left behind. */
    private static final long LOOK_EVERY = 30_000;

    private static final long FIRST_PAUSE = 200;

    /** A copy that a replica's cursor holds is invisible, so one pass that finds nothing proves little. */
    private static final int EMPTY_PASSES = 5;

    private final Pipeline pipeline;
    private final Recovery recovery;
    private final SetAside setAside;
    private final Storage storage;
    private final String key;
    private final Semaphore wakings = new Semaphore(0);

    /** Some brokers hide a message from every cursor but the one that has come to it. */
    private final Lock oneCursor = new ReentrantLock();

    private volatile long lookAt = Long.MIN_VALUE;
    private volatile long passAt = Long.MIN_VALUE;
    private long lookPause = FIRST_PAUSE;
    private int emptyPasses;
    private int idleAttempts;

    /** Takes the name that tells this consumer and its replicas from the others that use the journal. */
    Replays(Pipeline pipeline, Storage storage, String owner) {
        this.pipeline = pipeline;
        this.recovery = pipeline.recovery();
        this.setAside = recovery.setAside();
        this.storage = storage;
        this.key = "outages " + owner;
    }

    static String newStreakName() {
        return Long.toUnsignedString(UUID.randomUUID().getLeastSignificantBits(), Character.MAX_RADIX);
    }

    void wake() {
        passAt = Long.MIN_VALUE;
        wakings.release();
    }

    /** No key goes on until the journal has been read again. */
    void lookAgain() {
        lookAt = Long.MIN_VALUE;
        setAside.distrust();
        wake();
    }

    /** Called before a copy of this streak is parked. Returns whether that sets it aside. */
    boolean record(String streak) {
        if (!setAside.streaks().contains(streak)) {
            return false;
        }
        if (!pipeline.memory().read(key).orElse(List.of()).contains(streak)) {
            pipeline.memory().add(key, streak);
        }
        return true;
    }

    /** Parking may have taken so long that the streak was thought to be over. */
    void landed(String streak) {
        recovery.adopt(List.of(streak));
        wake();
    }

    @Override
    public void run() {
        try {
            while (!pipeline.retrier().isStopping()) {
                long pause = pipeline.retrier().insistPatiently("replay what an outage set aside", this::step);
                if (wakings.tryAcquire(pause, TimeUnit.MILLISECONDS)) {
                    wakings.drainPermits();
                }
            }
        } catch (InterruptedException | CancellationException stopping) {
            LOG.debug("The replays of {} have stopped", pipeline.place());
        }
    }

    /** Does what is due, and returns how long to wait. */
    private long step() throws Exception {
        long upTo = setAside.additions();
        if (Pipeline.now() >= lookAt) {
            look();
        }
        if (setAside.streaks().isEmpty()) {
            setAside.replayed(upTo);
            return Math.min(LOOK_EVERY, Math.max(0, lookAt - Math.min(lookAt, Pipeline.now())));
        }
        if (pipeline.isSuspended()) {
            return FIRST_PAUSE;
        }
        if (recovery.needsIdleAttempt(Pipeline.now())) {
            tryOne();
        } else if (!recovery.isOutage() && Pipeline.now() >= passAt) {
            pass();
        }
        return Math.min(FIRST_PAUSE, recovery.policy().maxRetryDelay() / 4 + 1);
    }

    private void look() {
        // Two anonymous subscribers can have one name, so each adopts only what it finds at its start.
        lookAt = storage.anonymous() ? Long.MAX_VALUE : Pipeline.now() + LOOK_EVERY;
        if (adoptFromJournal()) {
            lookPause = FIRST_PAUSE;
        } else {
            lookAt = Math.min(lookAt, Pipeline.now() + lookPause);
            lookPause = Math.min(2 * lookPause, LOOK_EVERY);
        }
    }

    private boolean adoptFromJournal() {
        Optional<List<String>> lines = pipeline.memory().read(key);
        lines.ifPresent(found ->
                recovery.adopt(found.stream().filter(STREAK.asMatchPredicate()).toList()));
        return lines.isPresent();
    }

    /** Replays everything, oldest first, until the outage returns. */
    private void pass() throws Exception {
        long upTo = setAside.additions();
        passAt = Pipeline.now();
        Visit visit = visit(parked -> {
            String streak = String.valueOf(parked.message().headers().get(SelectiveConstants.STREAK));
            Handling handling = new Handling(pipeline, parked.inbound(), parked.message());
            if (setAside.isOvertaken(parked.inbound().orderKey(), streak)) {
                handling.retire("it failed, and a later message of its key was processed");
            } else {
                handling.run();
            }
            return !recovery.isOutage() && !pipeline.isStopping();
        });
        if (!visit.complete()) {
            return;
        }
        setAside.replayed(upTo);
        emptyPasses = visit.ours() + visit.others() > 0 ? 0 : emptyPasses + 1;
        passAt = Pipeline.now() + (visit.ours() == 0 && visit.others() > 0 ? LOOK_EVERY : FIRST_PAUSE << emptyPasses);
        if (emptyPasses >= EMPTY_PASSES) {
            emptyPasses = 0;
            if ((storage.anonymous() || adoptFromJournal()) && setAside.close(upTo)) {
                pipeline.memory().clear(key);
            }
        }
    }

    /** Tries a different message each time, as any one of them may be poison. Of a key, only its oldest may go. */
    private void tryOne() throws Exception {
        Set<String> keys = new HashSet<>();
        AtomicInteger toSkip = new AtomicInteger(idleAttempts++);
        Visit visit = visit(parked -> {
            String orderKey = parked.inbound().orderKey();
            if ((orderKey != null && !keys.add(orderKey)) || toSkip.getAndDecrement() > 0) {
                return true;
            }
            new Handling(pipeline, parked.inbound(), parked.message()).run();
            return false;
        });
        if (visit.complete()) {
            idleAttempts = 0;
        }
        if (visit.ours() == 0) {
            recovery.passTurn(Pipeline.now());
        }
    }

    /** Tries the oldest message of this key that is set aside, on the caller's turn. Returns whether there is one. */
    boolean tryOldestOf(String orderKey, Handling.Steps later) throws InterruptedException {
        return pipeline.retrier()
                .insistPatiently("replay what an outage set aside", () -> !visit(parked -> {
                            if (!orderKey.equals(parked.inbound().orderKey())) {
                                return true;
                            }
                            new Handling(pipeline, parked.inbound(), parked.message()).runBefore(later);
                            return false;
                        })
                        .complete());
    }

    private record Visit(int ours, int others, boolean complete) {}

    /** Shows the visitor this consumer's messages that are set aside, for as long as it returns true. */
    private Visit visit(Predicate<ParkedCursor.Parked> visitor) throws Exception {
        Set<String> streaks = setAside.streaks();
        int ours = 0;
        int others = 0;
        oneCursor.lockInterruptibly();
        try (ParkedCursor cursor = storage.parked().open(new ParkedCursor.Scan(ParkReason.FAILED, true, streaks))) {
            for (ParkedCursor.Parked parked = cursor.next(); parked != null; parked = cursor.next()) {
                if (!(parked.message().headers().get(SelectiveConstants.STREAK) instanceof String streak)
                        || !streaks.contains(streak)) {
                    continue;
                }
                if (!parked.isOurs()) {
                    others++;
                    continue;
                }
                ours++;
                if (!visitor.test(parked)) {
                    return new Visit(ours, others, false);
                }
            }
            return new Visit(ours, others, true);
        } finally {
            oneCursor.unlock();
        }
    }
}
