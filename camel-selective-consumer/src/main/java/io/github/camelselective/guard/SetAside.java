package io.github.camelselective.guard;

import io.github.camelselective.selector.Internal;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * What one consumer knows of the messages that outages have parked and that are still to be replayed. They are the
 * parked messages whose note names one of its {@link #streaks}. Thread-safe, and without I/O.
 *
 * <p>What a restart must not forget is in its {@link #lines}. Version 1 has two kinds: the name of a streak, and {@code
 * overtaken <streak> <hash of a key>}.
 */
@Internal
public final class SetAside {
    private static final Pattern STREAK = Pattern.compile("\\p{Alnum}{1,40}");
    private static final Pattern OVERTAKEN = Pattern.compile("overtaken " + STREAK + " \\p{XDigit}{16}");

    private final Set<String> streaks = new HashSet<>();

    /** The keys whose new messages have to let earlier ones go first. */
    private final Set<String> keys = new HashSet<>();

    /** True until the consumer has looked, since an earlier run or a replica may have set aside any key. */
    private boolean anyKey = true;

    private volatile boolean holdsNoKey;

    /** A line for each streak and key whose messages a later one has overtaken. */
    private final Set<String> overtaken = new HashSet<>();

    private final Map<Trial.Copy, Integer> failedReplays = new HashMap<>();

    /** By streak, how many replays had failed before its messages were parked anew, under other ids. */
    private final Map<String, Integer> failedBefore = new HashMap<>();

    private int copiesUnderWay;
    private long additions;

    public synchronized Set<String> streaks() {
        return Set.copyOf(streaks);
    }

    /** What the journal should hold. {@link Recovery#adopt} takes it back. */
    public synchronized Set<String> lines() {
        Set<String> lines = new HashSet<>(streaks);
        lines.addAll(overtaken);
        return lines;
    }

    /** Grows with each addition, which tells a replay whether it has seen everything. */
    public synchronized long additions() {
        return additions;
    }

    /** Whether an earlier message of this key may be set aside. */
    public boolean mayHold(@Nullable String key) {
        if (key == null || holdsNoKey) {
            return false;
        }
        synchronized (this) {
            return anyKey || keys.contains(key);
        }
    }

    /** No key goes on until the consumer has looked again. */
    public synchronized void distrust() {
        anyKey = true;
        changed();
    }

    /** Whether this is the replay of a message that must stay parked, as a later one of its key has been processed. */
    public boolean isOvertaken(Trial trial) {
        if (trial.key == null || trial.replayOf == null) {
            return false;
        }
        synchronized (this) {
            return !overtaken.isEmpty() && overtaken.contains(overtakenLine(trial.replayOf.streak(), trial.key));
        }
    }

    /**
     * The replays have gone through all that was set aside up to that count of {@link #additions}.
     *
     * @param keysLeft the keys of which a message is still set aside
     */
    public synchronized void replayed(long upTo, Set<String> keysLeft) {
        if (upTo == additions) {
            keys.clear();
            keys.addAll(keysLeft);
            anyKey = false;
            holdsNoKey = keys.isEmpty();
        }
    }

    /** Forgets the streaks, of which the parking place holds nothing. False when it may by now, or soon will. */
    public synchronized boolean close(long upTo) {
        if (upTo != additions || copiesUnderWay > 0) {
            return false;
        }
        streaks.clear();
        overtaken.clear();
        failedReplays.clear();
        failedBefore.clear();
        return true;
    }

    synchronized void add(String streak, Collection<String> itsKeys, int itsFailedReplays) {
        failedBefore.merge(streak, itsFailedReplays, Math::max);
        streaks.add(streak);
        keys.addAll(itsKeys);
        changed();
    }

    synchronized void copyBegins() {
        copiesUnderWay++;
    }

    /** Returns whether the copy is set aside. The replays may have come and gone while it was under way. */
    synchronized boolean copyEnds(String streak, @Nullable String key) {
        copiesUnderWay--;
        if (!streaks.contains(streak)) {
            return false;
        }
        add(streak, key == null ? List.of() : List.of(key), 0);
        return true;
    }

    /** A new message of this key has been processed. Returns whether it may have passed any that are set aside. */
    synchronized boolean overtake(String key) {
        return mayHold(key)
                && overtaken.addAll(streaks.stream()
                        .map(streak -> overtakenLine(streak, key))
                        .toList());
    }

    /** A key can be long, and is the sender's text. */
    private static String overtakenLine(String streak, String key) {
        return "overtaken " + streak + " " + HexFormat.of().formatHex(Fingerprint.hash(List.of(key)));
    }

    /** Returns whether any streak was new. */
    synchronized boolean adopt(Collection<String> lines) {
        lines.stream().filter(OVERTAKEN.asMatchPredicate()).forEach(overtaken::add);
        boolean anyNew =
                streaks.addAll(lines.stream().filter(STREAK.asMatchPredicate()).toList());
        if (anyNew) {
            distrust();
        }
        return anyNew;
    }

    /** Returns how many replays of this parked message have now failed. */
    synchronized int countFailedReplay(Trial.Copy copy) {
        return failedBefore.getOrDefault(copy.streak(), 0) + failedReplays.merge(copy, 1, Integer::sum);
    }

    private void changed() {
        additions++;
        holdsNoKey = !anyKey && keys.isEmpty();
    }
}
