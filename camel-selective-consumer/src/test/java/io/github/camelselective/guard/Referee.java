package io.github.camelselective.guard;

import io.github.camelselective.guard.Scenario.Message;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Watches a {@link Simulation} from the side of the route's target, and holds it to the promises of recovery. */
final class Referee {
    private static final int MOST_REPLAYS = 3;

    /** How a message can end. A healthy one may stay parked for the last five reasons, and for no other. */
    enum End {
        PROCESSED,
        DROPPED,
        POISON,

        /**
         * It used up its attempts, and fewer than {@code outageAfter} did so between one success or start and the next.
         * One that saw another succeed between its last two attempts does not count toward that number.
         */
        BLIP,

        /**
         * A later message of its key was processed. Either the oldest of that key had failed again a moment before, or
         * the later one was on its way into the route when the outage was recognised.
         */
        OVERTAKEN,

        /** It used up the attempts of a replay, and other messages succeeded in every pause between them. */
        FAILED_AGAIN_AMONG_SUCCESSES,

        /** It used up the attempts of three replays. */
        REPLAYED_THREE_TIMES,

        /**
         * It has a key, and used up the attempts of a replay when only new messages had succeeded since the outage. The
         * consumer takes it for poison, rather than hold up its key.
         */
        FAILED_AGAIN_BEFORE_ANY_REPLAY_SUCCEEDED
    }

    /** The time from one success or start to the next. */
    private static final class Spell {
        int usedUp;
        boolean isOutage;
    }

    private static final class Account {
        int runs;
        int failedReplays;

        @Nullable
        End end;

        /** Why it may stay parked, whatever happens later. */
        @Nullable
        End excuse;

        /** When it was parked as a new message. */
        @Nullable
        Spell parkedIn;
    }

    private final Scenario scenario;
    private final RetryPolicy policy;
    private final Map<Message, Account> accounts = new LinkedHashMap<>();
    private final Map<String, Integer> lastOfKey = new HashMap<>();
    private Spell spell = new Spell();
    private long successes;
    private boolean replayHasSucceeded;
    private int outages;
    private long outageSince;
    private int callsInOutage;

    Referee(Scenario scenario) {
        this.scenario = scenario;
        this.policy = scenario.policy;
    }

    static void require(boolean promise, String broken) {
        if (!promise) {
            throw new AssertionError(broken);
        }
    }

    void sent(Message message) {
        accounts.put(message, new Account());
    }

    void crashed() {
        spell = new Spell();
        replayHasSucceeded = false;
    }

    /** One delivery or one replay of a message. */
    final class Visit {
        private final Message message;
        private final boolean replay;
        private final Account account;
        private int failures;
        private int outagesAtTurn;
        private int pausesWithSuccess;
        private long successesAtFailure = Long.MAX_VALUE;

        Visit(Message message, boolean replay) {
            this.message = message;
            this.replay = replay;
            this.account = accounts.get(message);
        }

        void getsItsTurn() {
            outagesAtTurn = outages;
        }

        /** Returns whether the call to the target succeeds. */
        boolean call(long now, boolean inOutage) {
            require(account.end == null, "a message runs after its end");
            if (inOutage) {
                // A message with a key shares its turn with the oldest of that key.
                long turns = (now - outageSince) / policy.maxRetryDelay();
                int each = scenario.messages.stream().anyMatch(any -> any.key() != null) ? 2 : 1;
                require(++callsInOutage <= each * turns + scenario.threads, "an outage gets too many calls");
            } else if (message.poison()) {
                // Its delivery and three replays, and each crash or outage may cut one of them short.
                int visits = 1 + MOST_REPLAYS + (1 + MOST_REPLAYS) * scenario.crashes.size() + outages;
                require(account.runs < visits * policy.maxDeliveries(), "poison runs too often");
            }
            account.runs += inOutage && message.poison() ? 0 : 1;
            return !message.poison() && account.runs > message.hiccups() && !scenario.isDown(now);
        }

        void processed(boolean oldestHasJustFailed) {
            account.end = End.PROCESSED;
            String key = message.key();
            if (key != null) {
                Integer before = lastOfKey.put(key, message.id());
                require(before == null || before < message.id(), "a key's messages are processed out of order");
                if (!replay && (oldestHasJustFailed || outages > outagesAtTurn)) {
                    excuseEarlierOf(key);
                }
            }
            replayHasSucceeded = replay || (replayHasSucceeded && !spell.isOutage);
            successes++;
            spell = new Spell();
        }

        private void excuseEarlierOf(String key) {
            accounts.forEach((other, its) -> {
                if (key.equals(other.key()) && other.id() < message.id() && its.excuse == null) {
                    its.excuse = End.OVERTAKEN;
                }
            });
        }

        void judged(Verdict verdict, long now, boolean wasOutage, boolean isOutage) {
            boolean usedUp = ++failures >= policy.maxDeliveries();
            boolean amongSuccesses = successes > successesAtFailure;
            pausesWithSuccess += amongSuccesses ? 1 : 0;
            successesAtFailure = successes;
            if (isOutage && !wasOutage) {
                require(usedUp, "an outage begins before a message has used up its attempts");
                spell.isOutage = true;
                outages++;
                outageSince = now;
                callsInOutage = 0;
            }
            if (policy.onFailure() == OnFailure.HOLD) {
                require(verdict instanceof Verdict.Retry, "hold lets a message go");
            } else if (!usedUp && !(isOutage && policy.onFailure() == OnFailure.PARK)) {
                require(verdict instanceof Verdict.Retry, "a message is given up with attempts left");
            } else if (!replay) {
                require(!(verdict instanceof Verdict.Retry), "a message gets too many attempts");
                account.parkedIn = spell;
                spell.usedUp += amongSuccesses ? 0 : 1;
                require(isOutage || spell.usedUp < policy.outageAfter(), "an outage is not recognised");
            } else if (!wasOutage) {
                failedAgain(amongSuccesses);
            }
        }

        private void failedAgain(boolean amongSuccesses) {
            if (amongSuccesses && pausesWithSuccess == failures - 1) {
                account.excuse = End.FAILED_AGAIN_AMONG_SUCCESSES;
            } else if (++account.failedReplays >= MOST_REPLAYS) {
                account.excuse = End.REPLAYED_THREE_TIMES;
            } else if (message.key() != null && !amongSuccesses && !replayHasSucceeded) {
                account.excuse = End.FAILED_AGAIN_BEFORE_ANY_REPLAY_SUCCEEDED;
            }
        }

        void dropped() {
            require(policy.onFailure() == OnFailure.DROP, "a message is dropped unasked");
            account.end = End.DROPPED;
        }
    }

    /** Accounts for every message, given what is parked at the end, and counts how they ended. */
    Map<End, Integer> close(List<Simulation.Copy> parked) {
        for (Simulation.Copy copy : parked) {
            Account account = accounts.get(copy.message());
            require(policy.onFailure() == OnFailure.PARK, "a message is parked unasked");
            require(account.end == null, copy + " ended twice");
            if (copy.message().poison()) {
                account.end = End.POISON;
            } else if (account.parkedIn != null && !account.parkedIn.isOutage) {
                account.end = End.BLIP;
            } else {
                require(account.excuse != null, copy + " is healthy, and stays parked for no reason");
                account.end = account.excuse;
            }
        }
        Map<End, Integer> ends = new EnumMap<>(End.class);
        accounts.forEach((message, account) -> {
            require(account.end != null, message + " is lost");
            ends.merge(account.end, 1, Integer::sum);
        });
        return ends;
    }
}
