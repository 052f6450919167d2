package io.github.camelselective.guard;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;

/** The rules of recovery, one example each, with the default options. */
class RecoveryTest {
    private static final Failure REFUSED = new Failure(Failure.Kind.ORDINARY, "connection refused");

    private int streaks;
    private long now;
    private Recovery recovery = started(OnFailure.PARK, 3);

    private Recovery started(OnFailure onFailure, int outageAfter) {
        Recovery started = new Recovery(new RetryPolicy(5, onFailure, 100, 1_000, outageAfter), () -> "s" + ++streaks);
        started.setAside().replayed(0, Set.of());
        return started;
    }

    private static Trial message(@Nullable String key) {
        return new Trial(Trial.Target.ROUTE, key, null, 0);
    }

    private static Trial replay(@Nullable String key, String streak) {
        return new Trial(Trial.Target.ROUTE, key, new Trial.Copy("copy", streak), 0);
    }

    private Verdict fail(Trial trial) {
        now += recovery.waitBefore(trial, now);
        return recovery.failed(trial, REFUSED, false, now);
    }

    private Verdict keepFailing(Trial trial) {
        Verdict verdict = fail(trial);
        while (verdict instanceof Verdict.Retry) {
            verdict = fail(trial);
        }
        recovery.end(trial);
        return verdict;
    }

    private Recovery.Success succeed(Trial trial) {
        return recovery.succeeded(trial, now);
    }

    /** Its streak is s1. */
    private void outage(@Nullable String key) {
        for (int i = 0; i < 3; i++) {
            keepFailing(message(key));
        }
    }

    private void finishReplays() {
        recovery.setAside().replayed(recovery.setAside().additions(), Set.of());
    }

    @Test
    void thePauseDoublesAndThenTheMessageIsParked() {
        Trial trial = message(null);
        List<Long> pauses = new ArrayList<>();
        Verdict verdict = fail(trial);
        for (; verdict instanceof Verdict.Retry; verdict = fail(trial)) {
            pauses.add(recovery.waitBefore(trial, now));
        }

        assertThat(pauses).containsExactly(100L, 200L, 400L, 800L);
        assertThat(verdict).isEqualTo(new Verdict.Park("it used up maxDeliveries=5", "s1"));
    }

    @Test
    void poisonAmongHealthyMessagesIsNoOutage() {
        for (int i = 0; i < 10; i++) {
            keepFailing(message(null));
            keepFailing(message(null));
            succeed(message(null));
        }

        assertThat(recovery.trouble()).isEmpty();
        assertThat(recovery.setAside().streaks()).isEmpty();
    }

    @Test
    void whatCannotBeReadIsParkedAtOnceAndIsNoOutage() {
        for (int i = 0; i < 10; i++) {
            assertThat(recovery.failed(message(null), new Failure(Failure.Kind.UNREADABLE, "not JSON"), false, now))
                    .isEqualTo(new Verdict.Park("it cannot be read", null));
        }
        assertThat(recovery.trouble()).isEmpty();
    }

    @Test
    void threeInARowAreAnOutageThatSetsAllThreeAside() {
        for (int i = 0; i < 3; i++) {
            assertThat(keepFailing(message(null))).extracting("streak").isEqualTo("s1");
        }

        assertThat(recovery.setAside().streaks()).containsExactly("s1");
        assertThat(recovery.trouble().orElseThrow()).contains("connection refused");
    }

    @Test
    void anOutageAfterOfZeroTurnsThatOff() {
        recovery = started(OnFailure.PARK, 0);
        outage(null);

        assertThat(recovery.isOutage()).isFalse();
    }

    @Test
    void anOutageGivesOneMessageOneAttemptEachSecondUntilTheFirstSuccess() {
        outage(null);
        assertThat(recovery.waitBefore(message(null), now)).isEqualTo(1_000);
        assertThat(fail(message(null))).extracting("streak").isEqualTo("s1");
        assertThat(recovery.waitBefore(message(null), now)).isEqualTo(1_000);

        assertThat(succeed(message(null)).endedOutage()).isTrue();

        assertThat(recovery.waitBefore(message(null), now)).isZero();
        assertThat(recovery.trouble()).isEmpty();
    }

    @Test
    void withNoNewMessageAnOutageTriesWhatItSetAside() {
        outage(null);

        assertThat(recovery.needsIdleAttempt(now + 1_000)).isFalse();
        assertThat(recovery.needsIdleAttempt(now + 1_500)).isTrue();
    }

    @Test
    void aReplayThatFailsWhileOthersSucceedIsParkedForGood() {
        outage(null);
        Trial replay = replay(null, "s1");
        Verdict verdict;
        do {
            succeed(message(null));
            verdict = fail(replay);
        } while (verdict instanceof Verdict.Retry);

        assertThat(verdict).isEqualTo(new Verdict.Park("it used up maxDeliveries=5", null));
    }

    @Test
    void aTargetThatIsUpOnlyBetweenTwoAttemptsMakesNoMessagePoison() {
        outage(null);
        succeed(message(null));
        List<Trial> trials = List.of(replay(null, "s1"), message(null));
        for (int attempt = 1; attempt < 5; attempt++) {
            trials.forEach(this::fail);
        }
        succeed(message(null));

        assertThat(fail(trials.get(0))).isEqualTo(new Verdict.StaySetAside());
        assertThat(fail(trials.get(1))).extracting("detail").asString().contains("set it aside");
    }

    @Test
    void aMessageIsSetAsideAgainWhenTheOutageReturnsButReplayedOnlyThreeTimes() {
        outage(null);
        for (int i = 0; i < 2; i++) {
            succeed(replay(null, "s1"));
            assertThat(keepFailing(replay(null, "s1"))).isEqualTo(new Verdict.StaySetAside());
            assertThat(recovery.isOutage()).isTrue();
        }
        succeed(replay(null, "s1"));

        assertThat(keepFailing(replay(null, "s1")))
                .isEqualTo(new Verdict.Park("it failed again after an outage", null));
    }

    @Test
    void soonAfterAnOutageOneMessageBringsItBackButPoisonCannotKeepThatUp() {
        outage(null);
        succeed(message(null));
        now += 20_000;
        keepFailing(message(null));
        assertThat(recovery.isOutage()).isTrue();
        succeed(message(null));

        now += 20_000;
        keepFailing(message(null));

        assertThat(recovery.isOutage()).isFalse();
    }

    @Test
    void aKeyWaitsForItsReplaysAndOtherKeysDoNot() {
        outage("a");
        succeed(message("b"));
        assertThat(recovery.waitBefore(message("a"), now)).isPositive();
        assertThat(recovery.waitBefore(message("b"), now)).isZero();

        finishReplays();

        assertThat(recovery.waitBefore(message("a"), now)).isZero();
    }

    @Test
    void aKeyWaitsForACopyThatArrivesAfterTheReplays() {
        outage(null);
        Trial slow = message("a");
        fail(slow);
        succeed(message(null));
        finishReplays();
        assertThat(recovery.setAside().close(recovery.setAside().additions())).isFalse();

        assertThat(recovery.parked(slow)).isTrue();

        assertThat(recovery.waitBefore(message("a"), now)).isPositive();
    }

    @Test
    void aReplayThatWasParkedAnewComesBackOnlyIfNothingOfItsKeyIsStillAheadOfIt() {
        for (boolean wasTheLastOfItsKey : List.of(true, false)) {
            streaks = 0;
            recovery = started(OnFailure.PARK, 3);
            outage("a");
            succeed(message(null));
            assertThat(keepFailing(replay("a", "s1"))).extracting("streak").isEqualTo("s2");
            if (wasTheLastOfItsKey) {
                finishReplays();
            }

            keepFailing(message(null));

            assertThat(recovery.isOutage()).isTrue();
            assertThat(recovery.setAside().streaks().contains("s2")).isEqualTo(wasTheLastOfItsKey);
        }
    }

    @Test
    void aFailingReplayDoesNotWaitForTheMessagesThatWaitForIt() {
        for (String key : List.of("a", "b", "c")) {
            fail(message(key));
        }
        recovery.adopt(List.of("replica"), now);
        Trial replay = replay("a", "replica");
        fail(replay);

        assertThat(recovery.waitBefore(replay, now + 100)).isZero();
    }

    @Test
    void aRestartKnowsWhatIsSetAsideAndWhatWasOvertaken() {
        outage("a");
        assertThat(succeed(message("a")).overtook()).isTrue();
        Set<String> journal = recovery.setAside().lines();
        assertThat(journal).containsExactlyInAnyOrder("s1", "overtaken s1 4162fddd39a3e422");

        recovery = started(OnFailure.PARK, 3);
        recovery.adopt(journal, now);

        assertThat(recovery.setAside().streaks()).containsExactly("s1");
        assertThat(recovery.setAside().isOvertaken(replay("a", "s1"))).isTrue();
        assertThat(recovery.setAside().isOvertaken(replay("b", "s1"))).isFalse();
    }

    @Test
    void aDiscardNeitherWaitsForTheRoutesOutageNorEndsItNorOvertakes() {
        outage("a");
        Trial discard = new Trial(Trial.Target.DISCARD, "a", null, 0);

        assertThat(recovery.waitBefore(discard, now)).isZero();
        assertThat(recovery.followsSetAside(discard)).isFalse();
        assertThat(succeed(discard)).isEqualTo(new Recovery.Success(false, false));
    }

    @Test
    void holdKeepsTryingWithTheHealthCheckDown() {
        recovery = started(OnFailure.HOLD, 3);
        Trial trial = message(null);
        for (int i = 0; i < 100; i++) {
            assertThat(fail(trial)).isEqualTo(new Verdict.Retry());
        }
        assertThat(recovery.trouble().orElseThrow()).contains("onFailure=hold");

        succeed(trial);

        assertThat(recovery.trouble()).isEmpty();
    }

    @Test
    void dropGivesAMessageAllItsAttemptsInAnOutageToo() {
        recovery = started(OnFailure.DROP, 3);
        outage(null);
        Trial trial = message(null);

        assertThat(keepFailing(trial)).isInstanceOf(Verdict.Drop.class);
        assertThat(trial.failures()).isEqualTo(5);
        assertThat(recovery.setAside().streaks()).isEmpty();
    }
}
