package io.github.camelselective.guard;

import io.github.camelselective.guard.Scenario.Message;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.PriorityQueue;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A broker, and a consumer that uses {@link Recovery} as the pipeline does, on a virtual clock. A thread is a chain of
 * events, so one seed always gives one order of them. The {@link Referee} is told all that happens.
 */
final class Simulation {
    private static final Failure FAILURE = new Failure(Failure.Kind.ORDINARY, "refused");

    /** With no new messages, attempts come up to a minute apart, and a healthy message may be one among much poison. */
    private static final long PATIENCE = 4 * 3_600_000;

    /** A message in the parking place. */
    record Copy(int id, Message message, @Nullable String streak) {}

    private record Event(long at, long number, Runnable action) {}

    final List<Copy> parked = new ArrayList<>();
    private final List<Message> queue = new ArrayList<>();
    private final Set<String> journal = new HashSet<>();
    private final PriorityQueue<Event> events =
            new PriorityQueue<>((a, b) -> a.at == b.at ? Long.compare(a.number, b.number) : Long.compare(a.at, b.at));
    private final Scenario scenario;
    private final Referee referee;
    private long now;
    private long eventCount;
    private int names;
    private Jvm jvm;

    Simulation(Scenario scenario, Referee referee) {
        this.scenario = scenario;
        this.referee = referee;
        this.jvm = new Jvm();
    }

    void run() {
        scenario.messages.forEach(message -> at(message.sentAt(), () -> send(message)));
        scenario.crashes.forEach(time -> at(time, this::crash));
        long calmFrom = scenario.calmFrom();
        while (now <= calmFrom || !isAtRest()) {
            Event next = events.remove();
            now = next.at;
            next.action.run();
            Referee.require(now < calmFrom + PATIENCE, "the consumer never comes to rest");
            if (now > calmFrom && onlyPoisonIsLeftToTry()) {
                send(new Message(scenario.messages.size() + names++, null, now, false, 0));
            }
        }
        Referee.require(jvm.recovery.trouble().isEmpty(), "the health check stays down");
        Referee.require(!jvm.setAside.mayHold("k0"), "a key is held back with nothing set aside");
    }

    private boolean isAtRest() {
        return queue.isEmpty() && journal.isEmpty() && !jvm.recovery.isOutage() && jvm.hasLooked;
    }

    /** Nothing but a healthy message can then tell poison from an outage, so the simulation sends one. */
    private boolean onlyPoisonIsLeftToTry() {
        if (!queue.isEmpty() || !jvm.recovery.isOutage()) {
            return false;
        }
        return oldestOfEachKey(jvm.setAsideCopies()).stream().allMatch(copy -> copy.message.poison());
    }

    private static List<Copy> oldestOfEachKey(List<Copy> copies) {
        Set<String> keys = new HashSet<>();
        return copies.stream()
                .filter(copy -> copy.message.key() == null || keys.add(copy.message.key()))
                .toList();
    }

    private void at(long time, Runnable action) {
        events.add(new Event(time, eventCount++, action));
    }

    private void send(Message message) {
        referee.sent(message);
        queue.add(message);
        jvm.deliver();
    }

    private void crash() {
        jvm.dead = true;
        referee.crashed();
        jvm = new Jvm();
        jvm.deliver();
    }

    /** One run of the consumer. What it has not acknowledged stays in the queue. */
    private final class Jvm {
        final Recovery recovery = new Recovery(scenario.policy, () -> "s" + names++);
        final SetAside setAside = recovery.setAside();
        final Set<Message> inHand = new HashSet<>();
        boolean dead;
        boolean hasLooked;
        boolean cursorIsOpen;
        boolean replayWantsRoute;
        int inRoute;
        int idleAttempts;

        Jvm() {
            after(scenario.oneOf(0, 40), () -> {
                recovery.adopt(journal, now);
                hasLooked = true;
                replayIfDue();
            });
        }

        void after(long delay, Runnable action) {
            at(now + delay, () -> {
                if (!dead) {
                    action.run();
                }
            });
        }

        /** The broker gives out one message of a key at a time. */
        void deliver() {
            Set<String> keys = new HashSet<>();
            for (Message message : queue) {
                boolean first = message.key() == null || keys.add(message.key());
                if (first && inHand.size() < scenario.threads && inHand.add(message)) {
                    after(0, new Handling(message, null, gone -> deliver())::awaitTurn);
                }
            }
        }

        List<Copy> setAsideCopies() {
            Set<String> streaks = setAside.streaks();
            return parked.stream()
                    .filter(copy -> copy.streak != null && streaks.contains(copy.streak))
                    .toList();
        }

        void withCursor(Runnable action) {
            if (cursorIsOpen) {
                after(10, () -> withCursor(action));
            } else {
                cursorIsOpen = true;
                action.run();
            }
        }

        void replayIfDue() {
            if (setAside.streaks().isEmpty()) {
                setAside.replayed(setAside.additions(), Set.of());
                after(Scenario.LONGEST_PAUSE / 4, this::replayIfDue);
            } else if (recovery.needsIdleAttempt(now)) {
                withCursor(this::tryOne);
            } else if (!recovery.isOutage()) {
                withCursor(() -> pass(setAside.additions(), setAsideCopies(), 0, new HashSet<>()));
            } else {
                after(Scenario.LONGEST_PAUSE / 4, this::replayIfDue);
            }
        }

        void rest() {
            cursorIsOpen = false;
            after(Scenario.LONGEST_PAUSE / 4, this::replayIfDue);
        }

        void tryOne() {
            List<Copy> copies = oldestOfEachKey(setAsideCopies());
            if (copies.isEmpty()) {
                recovery.passTurn(now);
                rest();
            } else {
                Copy copy = copies.get(idleAttempts++ % copies.size());
                new Handling(copy.message, copy, gone -> rest()).awaitTurn();
            }
        }

        void pass(long upTo, List<Copy> copies, int index, Set<String> keysLeft) {
            if (index > 0 && recovery.isOutage()) {
                rest();
            } else if (index == copies.size()) {
                setAside.replayed(upTo, keysLeft);
                if (copies.isEmpty() && setAside.close(upTo)) {
                    journal.clear();
                }
                rest();
            } else if (keysLeft.contains(copies.get(index).message.key())) {
                pass(upTo, copies, index + 1, keysLeft);
            } else {
                Copy copy = copies.get(index);
                Consumer<Boolean> next = gone -> {
                    if (!gone && copy.message.key() != null) {
                        keysLeft.add(copy.message.key());
                    }
                    pass(upTo, copies, index + 1, keysLeft);
                };
                new Handling(copy.message, copy, next).awaitTurn();
            }
        }

        /** One message, from the queue or from the parking place. */
        private final class Handling {
            final Message message;
            final @Nullable Copy copy;
            final Consumer<Boolean> whenSettled;
            final Trial trial;
            final Referee.Visit visit;

            Handling(Message message, @Nullable Copy copy, Consumer<Boolean> whenSettled) {
                this.message = message;
                this.copy = copy;
                this.whenSettled = whenSettled;
                this.trial = new Trial(
                        Trial.Target.ROUTE,
                        message.key(),
                        copy == null ? null : new Trial.Copy("c" + copy.id, String.valueOf(copy.streak)),
                        0);
                this.visit = referee.new Visit(message, copy != null);
            }

            void awaitTurn() {
                long wait = setAside.isOvertaken(trial) ? 0 : recovery.waitBefore(trial, now);
                if (wait > 0) {
                    after(Math.min(wait, Scenario.LONGEST_PAUSE), this::awaitTurn);
                    return;
                }
                visit.getsItsTurn();
                if (recovery.followsSetAside(trial)) {
                    withCursor(this::tryOldestOfKey);
                } else {
                    attempt(false, this::judge);
                }
            }

            void tryOldestOfKey() {
                Copy oldest = setAsideCopies().stream()
                        .filter(each -> String.valueOf(message.key()).equals(each.message.key()))
                        .min(Comparator.comparing(Copy::id))
                        .orElse(null);
                if (!recovery.isOutage()) {
                    cursorIsOpen = false;
                    awaitTurn();
                } else if (oldest == null) {
                    cursorIsOpen = false;
                    attempt(false, this::judge);
                } else {
                    Handling earlier = new Handling(oldest.message, oldest, gone -> tryOldestOfKey());
                    earlier.attempt(false, () -> {
                        recovery.end(earlier.trial);
                        cursorIsOpen = false;
                        attempt(true, this::judge);
                    });
                }
            }

            /** A replay has the route to itself. */
            void attempt(boolean oldestHasJustFailed, Runnable ifItFails) {
                replayWantsRoute |= copy != null;
                if (copy == null ? replayWantsRoute : inRoute > 0) {
                    after(2, () -> attempt(oldestHasJustFailed, ifItFails));
                    return;
                }
                if (setAside.isOvertaken(trial)) {
                    replayWantsRoute = false;
                    carryOut(recovery.giveUp("overtaken"));
                    return;
                }
                inRoute++;
                boolean succeeds = visit.call(now, recovery.isOutage());
                after(scenario.oneOf(1, 1, 5, 30), () -> {
                    inRoute--;
                    replayWantsRoute &= copy == null;
                    if (succeeds) {
                        visit.processed(oldestHasJustFailed);
                        if (recovery.succeeded(trial, now).overtook()) {
                            journal.addAll(setAside.lines());
                        }
                        acknowledge();
                    } else {
                        ifItFails.run();
                    }
                });
            }

            void judge() {
                boolean wasOutage = recovery.isOutage();
                Verdict verdict = recovery.failed(trial, FAILURE, false, now);
                visit.judged(verdict, now, wasOutage, recovery.isOutage());
                if (recovery.isOutage()) {
                    journal.addAll(setAside.lines());
                    Referee.require(recovery.trouble().isPresent(), "the health check is up in an outage");
                }
                carryOut(verdict);
            }

            void carryOut(Verdict verdict) {
                if (verdict instanceof Verdict.Retry) {
                    awaitTurn();
                } else if (verdict instanceof Verdict.Park park) {
                    // A slow copy lets an outage begin and end meanwhile.
                    after(scenario.oneOf(1, 1, 1, 300), () -> {
                        parked.add(new Copy(names++, message, park.streak()));
                        recovery.parked(trial);
                        acknowledge();
                    });
                } else if (verdict instanceof Verdict.Drop) {
                    visit.dropped();
                    acknowledge();
                } else {
                    recovery.end(trial);
                    whenSettled.accept(false);
                }
            }

            void acknowledge() {
                if (copy == null) {
                    queue.remove(message);
                    inHand.remove(message);
                } else {
                    parked.remove(copy);
                }
                recovery.end(trial);
                whenSettled.accept(true);
            }
        }
    }
}
