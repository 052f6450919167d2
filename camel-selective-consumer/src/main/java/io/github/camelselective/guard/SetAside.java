package io.github.camelselective.guard;

import io.github.camelselective.selector.Internal;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What one consumer knows of the messages that outages have parked and that are still to be replayed. They are the
 * parked messages whose note names one of its {@link #streaks}. Thread-safe, and without I/O.
 */
@Internal
public final class SetAside {
    private final Set<String> streaks = new HashSet<>();
    private final Set<String> keys = new HashSet<>();

    /** By key, the streaks whose messages of that key a later one has overtaken. */
    private final Map<String, Set<String>> overtaken = new HashMap<>();

    private final Map<String, Integer> replays = new HashMap<>();
    private long additions;

    /** True until the consumer has looked, since an earlier run or a replica may have set aside any key. */
    private boolean anyKey = true;

    private volatile boolean holdsNoKey;

    public synchronized Set<String> streaks() {
        return Set.copyOf(streaks);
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

    /** A later message of this key has been processed, so replaying the earlier ones would reverse them. */
    public synchronized void overtake(String key) {
        overtaken.put(key, streaks());
    }

    public synchronized boolean isOvertaken(@Nullable String key, String streak) {
        return key != null && overtaken.getOrDefault(key, Set.of()).contains(streak);
    }

    /** A replay has gone through all that was set aside up to that count of {@link #additions}. */
    public synchronized void replayed(long upTo) {
        if (upTo == additions) {
            keys.clear();
            anyKey = false;
            holdsNoKey = true;
        }
    }

    /** Forgets the streaks, of which the parking place holds nothing. False when there have been additions since. */
    public synchronized boolean close(long upTo) {
        if (upTo != additions) {
            return false;
        }
        streaks.clear();
        overtaken.clear();
        replays.clear();
        return true;
    }

    synchronized void add(String streak, Collection<String> itsKeys) {
        streaks.add(streak);
        keys.addAll(itsKeys);
        changed();
    }

    /** Returns whether any was new. */
    synchronized boolean adopt(Collection<String> found) {
        boolean anyNew = streaks.addAll(found);
        if (anyNew) {
            distrust();
        }
        return anyNew;
    }

    /** Returns how many replays of this parked message have now failed. */
    synchronized int countReplay(String parkedId) {
        return replays.merge(parkedId, 1, Integer::sum);
    }

    private void changed() {
        additions++;
        holdsNoKey = !anyKey && keys.isEmpty();
    }
}
