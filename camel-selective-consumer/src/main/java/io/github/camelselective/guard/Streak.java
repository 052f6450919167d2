package io.github.camelselective.guard;

import java.util.HashSet;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The messages that have been parked since the last success. Their notes carry one name, so that they can be found if
 * it turns out that an outage made them fail. Not thread-safe.
 */
final class Streak {
    private final Supplier<String> names;
    private final SetAside setAside;
    private final Set<String> keys = new HashSet<>();
    private @Nullable String name;
    private int mostFailedReplays;

    Streak(Supplier<String> names, SetAside setAside) {
        this.names = names;
        this.setAside = setAside;
    }

    /** Adds a message that is about to be parked, and returns the name for its note. */
    String join(Trial trial) {
        if (name == null) {
            name = names.get();
        }
        if (trial.key != null) {
            keys.add(trial.key);
        }
        mostFailedReplays = Math.max(mostFailedReplays, trial.failedReplays);
        if (trial.parkingIn == null) {
            setAside.copyBegins();
        }
        trial.parkingIn = name;
        return name;
    }

    /** Whether other messages of its keys may be set aside. */
    boolean sharesKeys() {
        return keys.stream().anyMatch(setAside::mayHold);
    }

    /** Has its messages replayed. */
    void setAside() {
        if (name != null) {
            setAside.add(name, keys, mostFailedReplays);
            keys.clear();
        }
    }

    /** Unless they have been set aside, its messages are now parked for good. */
    void end() {
        name = null;
        mostFailedReplays = 0;
        keys.clear();
    }
}
