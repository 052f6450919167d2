package io.github.camelselective.guard;

import io.github.camelselective.selector.Internal;
import java.util.ArrayList;
import java.util.Collection;
import java.util.EnumSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Decides, for one consumer on any broker, when a message is tried and what follows a failure. It does no I/O and reads
 * no clock: each {@code now} is in milliseconds. Thread-safe.
 *
 * <p>One message that fails among healthy ones is poison, and is parked. When {@code outageAfter} messages in a row use
 * up their attempts, the route's target is down. That streak of failures is then an outage: one message is tried for
 * each {@code maxRetryDelay}, what fails is {@link SetAside set aside}, and the first success has it all replayed.
 */
@Internal
public final class Recovery {
    private static final int MOST_REPLAYS = 3;

    /** For so many of the longest pauses after an outage, one message that keeps failing means that it is back. */
    private static final int SHAKY_PAUSES = 30;

    /** With no new messages, the pause between attempts grows to this part of the outage's length, up to a minute. */
    private static final int IDLE_SHARE = 8;

    private static final long LONGEST_IDLE_PAUSE = 60_000;
    private static final long ASK_AGAIN = 10;

    private final RetryPolicy policy;
    private final Supplier<String> streakNames;
    private final SetAside setAside = new SetAside();

    /** The messages that are between attempts, in the order of their first failure. */
    private final Set<Trial> failing = new LinkedHashSet<>();

    /** What has failed since the last success. */
    private final Set<Trial.Target> blamed = EnumSet.noneOf(Trial.Target.class);

    private final List<String> streakKeys = new ArrayList<>();
    private @Nullable String streak;
    private int streakLength;
    private long successes;
    private String lastException = "";

    private volatile boolean outage;
    private long outageSince;
    private long nextTurn;
    private long shakyUntil = Long.MIN_VALUE;

    /** Whether a replay that fails may mean that the target is down again, rather than that the message is poison. */
    private boolean replaysProveOutage;

    /** While nothing fails, a message costs one read of this. */
    private volatile boolean calm = true;

    /** Takes a source of names that no other streak of any consumer has. */
    public Recovery(RetryPolicy policy, Supplier<String> streakNames) {
        this.policy = policy;
        this.streakNames = streakNames;
    }

    public RetryPolicy policy() {
        return policy;
    }

    public SetAside setAside() {
        return setAside;
    }

    public boolean isOutage() {
        return outage;
    }

    /** How long to wait before asking again. With 0, the message has the turn and must be tried. */
    public long waitBefore(Trial trial, long now) {
        if (!outage && !trial.isReplay() && setAside.mayHold(trial.key)) {
            return ASK_AGAIN;
        }
        if (calm) {
            return 0;
        }
        synchronized (this) {
            if (now < trial.dueAt) {
                return trial.dueAt - now;
            }
            if (!outage) {
                return isBehindOtherFailures(trial) ? ASK_AGAIN : 0;
            }
            if (!blamed.contains(trial.target)) {
                return 0;
            }
            if (now < nextTurn) {
                return nextTurn - now;
            }
            nextTurn = now + policy.maxRetryDelay();
            return 0;
        }
    }

    /**
     * When many threads fail at once, the first few are enough to find out whether it is an outage. A replay never
     * waits for them, since they may be waiting for it.
     */
    private boolean isBehindOtherFailures(Trial trial) {
        return policy.outageAfter() > 0
                && !trial.isReplay()
                && policy.onFailure() != OnFailure.HOLD
                && trial.successesAtFailure == successes
                && failing.stream().limit(policy.outageAfter()).noneMatch(trial::equals);
    }

    /** Whether an outage has had no new message to try for so long that one which is set aside should be. */
    public synchronized boolean needsIdleAttempt(long now) {
        long patience = Math.min((now - outageSince) / IDLE_SHARE, LONGEST_IDLE_PAUSE);
        return outage && now - nextTurn >= Math.max(patience, policy.maxRetryDelay() / 2);
    }

    /** There was nothing to try either, so the next look is a pause away. */
    public synchronized void passTurn(long now) {
        nextTurn = Math.max(nextTurn, now);
    }

    /** Returns whether this success has ended an outage. */
    public boolean succeeded(Trial trial, long now) {
        if (calm && !trial.isReplay()) {
            return false;
        }
        synchronized (this) {
            failing.remove(trial);
            if (!blamed.isEmpty() && !blamed.contains(trial.target)) {
                return false;
            }
            boolean ended = outage;
            // An outage that one poison message began must not make the next one begin another, without end.
            if (trial.isReplay() || (ended && streakLength >= policy.outageAfter())) {
                shakyUntil = now + SHAKY_PAUSES * policy.maxRetryDelay();
            }
            replaysProveOutage = trial.isReplay() || (replaysProveOutage && !ended);
            outage = false;
            successes++;
            blamed.clear();
            streak = null;
            streakLength = 0;
            streakKeys.clear();
            calm = failing.isEmpty();
            return ended;
        }
    }

    /**
     * Judges a failed attempt.
     *
     * @param lastChance whether the message can have no other attempt, because the broker would give it up
     */
    public synchronized Verdict failed(Trial trial, Failure failure, boolean lastChance, long now) {
        if (failure.kind() == Failure.Kind.UNREADABLE) {
            failing.remove(trial);
            return giveUp("it cannot be read", null);
        }
        boolean othersSucceed = successes > trial.successesAtFailure;
        calm = false;
        blamed.add(trial.target);
        lastException = failure.exception();
        trial.failures++;
        trial.successesAtFailure = successes;
        if (outage) {
            nextTurn = Math.max(nextTurn, now + policy.maxRetryDelay());
        }
        String usedUp = whyUsedUp(trial, failure, lastChance);
        boolean holds = policy.onFailure() == OnFailure.HOLD && !lastChance;
        boolean setsAside = outage && policy.onFailure() == OnFailure.PARK;
        if (holds || (usedUp == null && !setsAside)) {
            trial.dueAt = now + policy.pauseAfter(trial.failures);
            failing.add(trial);
            return new Verdict.Retry();
        }
        failing.remove(trial);
        if (outage || usedUp == null) {
            return inOutage(trial);
        }
        if (othersSucceed || policy.outageAfter() == 0 || policy.onFailure() == OnFailure.HOLD) {
            return giveUp(usedUp, null);
        }
        return trial.isReplay() ? afterReplay(trial, now) : inStreak(trial, usedUp, now);
    }

    private @Nullable String whyUsedUp(Trial trial, Failure failure, boolean lastChance) {
        if (trial.failures >= policy.maxDeliveries()) {
            return "it used up maxDeliveries=" + policy.maxDeliveries();
        }
        if (failure.kind() == Failure.Kind.RETRIED_BY_CAMEL) {
            return "it used up the redeliveries of the route's error handler";
        }
        return lastChance ? "it failed, and the broker would not deliver it again" : null;
    }

    private Verdict inStreak(Trial trial, String usedUp, long now) {
        if (++streakLength >= policy.outageAfter() || now < shakyUntil) {
            beginOutage(now);
            return inOutage(trial);
        }
        return giveUp(usedUp, join(trial));
    }

    /**
     * Nothing else has succeeded during this replay's attempts. If other replays did before it, the outage is back. If
     * only a new message did, it is probably poison, and is tried again later unless that would hold up its key.
     */
    private Verdict afterReplay(Trial trial, long now) {
        if (setAside.countReplay(String.valueOf(trial.parkedId)) < MOST_REPLAYS) {
            if (replaysProveOutage) {
                beginOutage(now);
            }
            if (replaysProveOutage || trial.key == null) {
                return new Verdict.StaySetAside();
            }
        }
        return giveUp("it failed again after an outage", join(trial));
    }

    private void beginOutage(long now) {
        outage = true;
        outageSince = now;
        nextTurn = now + policy.maxRetryDelay();
        if (streak != null && policy.onFailure() == OnFailure.PARK) {
            setAside.add(streak, streakKeys);
        }
    }

    private Verdict inOutage(Trial trial) {
        if (trial.isReplay()) {
            return new Verdict.StaySetAside();
        }
        if (policy.onFailure() == OnFailure.DROP) {
            return new Verdict.Drop("it used up its attempts during an outage");
        }
        String name = join(trial);
        setAside.add(name, streakKeys);
        streakKeys.clear();
        return new Verdict.Park("an outage set it aside, and its consumer replays it when that is over", name);
    }

    /** Adds the message to the current streak, and returns that streak's name. */
    private String join(Trial trial) {
        if (streak == null) {
            streak = streakNames.get();
        }
        if (trial.key != null) {
            streakKeys.add(trial.key);
        }
        return streak;
    }

    /** The verdict on a message that gets no further attempt, whatever the state of the route's target. */
    public Verdict giveUp(String detail) {
        return giveUp(detail, null);
    }

    private Verdict giveUp(String detail, @Nullable String inStreak) {
        return policy.onFailure() == OnFailure.DROP ? new Verdict.Drop(detail) : new Verdict.Park(detail, inStreak);
    }

    /** The verdict on a message whose attempts a stop has cut short, and that the broker would not deliver again. */
    public synchronized Verdict stopped(Trial trial) {
        if (policy.onFailure() == OnFailure.DROP) {
            return new Verdict.Drop("its consumer stopped");
        }
        String name = join(trial);
        setAside.add(name, streakKeys);
        return new Verdict.Park("a stop set it aside, and its consumer replays it at the next start", name);
    }

    /** The message has left the consumer without a verdict. */
    public void abandon(Trial trial) {
        if (!calm) {
            synchronized (this) {
                failing.remove(trial);
            }
        }
    }

    /** Takes on the outages of an earlier run or of a replica. Nobody knows yet whether they are over. */
    public synchronized void adopt(Collection<String> streaks) {
        replaysProveOutage |= setAside.adopt(streaks);
    }

    /** Why the consumer cannot work, if it cannot. */
    public synchronized Optional<String> trouble() {
        if (outage) {
            return Optional.of("Every message fails, so the route's target seems to be down: " + lastException);
        }
        return failing.stream().anyMatch(trial -> trial.failures >= policy.maxDeliveries())
                ? Optional.of("A message keeps failing, and onFailure=hold lets no other pass: " + lastException)
                : Optional.empty();
    }
}
