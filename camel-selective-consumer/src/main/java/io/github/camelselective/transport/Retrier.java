package io.github.camelselective.transport;

import io.github.camelselective.selector.Internal;
import io.github.camelselective.selector.text.Printable;
import java.time.Duration;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Repeats a step that must succeed, with growing pauses, and reports trouble meanwhile.
 *
 * <p>The caller keeps holding its message. Giving it back to try later would use up the broker's own delivery limit,
 * and the broker would then drop or dead-letter it.
 */
@Internal
public final class Retrier {
    private static final Logger LOG = LoggerFactory.getLogger(Retrier.class);
    private static final long FIRST_PAUSE_MILLIS = 100;
    private static final long LONGEST_PAUSE_MILLIS = 5_000;

    /** How long a step may hang before it counts as trouble. A broker that blocks senders raises no error. */
    private static final Duration PATIENCE = Duration.ofSeconds(3);

    private static final class Effort {
        final String what;
        final boolean mayBeSlow;
        final long startNanos = System.nanoTime();
        volatile @Nullable Exception failure;

        Effort(String what, boolean mayBeSlow) {
            this.mayBeSlow = mayBeSlow;
            this.what = what;
        }
    }

    private final String place;
    private final Set<Effort> efforts = ConcurrentHashMap.newKeySet();
    private volatile CountDownLatch stopping = new CountDownLatch(1);

    public Retrier(String place) {
        this.place = place;
    }

    public void start() {
        stopping = new CountDownLatch(1);
    }

    /** Makes every caller give up. */
    public void stop() {
        stopping.countDown();
    }

    public boolean isStopping() {
        return stopping.getCount() == 0;
    }

    /**
     * Runs the step until it succeeds.
     *
     * @param what the step in words, to follow "cannot"
     * @throws CancellationException when the consumer stops first, or the step throws it
     */
    public <T> T insist(String what, Callable<T> step) throws InterruptedException {
        return insist(new Effort(what, false), step);
    }

    /** As {@link #insist}, for a step that runs routes, and so may take any time. */
    <T> T insistPatiently(String what, Callable<T> step) throws InterruptedException {
        return insist(new Effort(what, true), step);
    }

    private <T> T insist(Effort effort, Callable<T> step) throws InterruptedException {
        String what = effort.what;
        efforts.add(effort);
        try {
            for (long pause = FIRST_PAUSE_MILLIS; ; pause = Math.min(2 * pause, LONGEST_PAUSE_MILLIS)) {
                try {
                    T result = step.call();
                    if (effort.failure != null) {
                        LOG.info("The consumer of {} can {} again", place, what);
                    }
                    return result;
                } catch (InterruptedException | CancellationException e) {
                    throw e;
                } catch (Exception e) {
                    if (effort.failure == null && !isStopping()) {
                        LOG.warn("The consumer of {} cannot {}. Nothing is lost, and it keeps trying.", place, what, e);
                    }
                    effort.failure = e;
                }
                pause(pause);
            }
        } finally {
            efforts.remove(effort);
        }
    }

    /** Logs a failure after which the caller starts afresh, and keeps it from doing so at once. */
    public void pauseAfter(String what, Exception failure) throws InterruptedException {
        if (!isStopping()) {
            LOG.warn("The consumer of {} could not {}, and tries again: {}", place, what, failure.toString());
        }
        pause(1_000);
    }

    /** Waits, and throws a {@link CancellationException} when the consumer stops. */
    public void pause(long millis) throws InterruptedException {
        if (stopping.await(millis, TimeUnit.MILLISECONDS)) {
            throw new CancellationException("The consumer stopped");
        }
    }

    /** What is going wrong, if anything. */
    public Optional<String> trouble() {
        for (Effort effort : efforts) {
            Exception failure = effort.failure;
            if (failure != null) {
                return Optional.of("Cannot " + effort.what + ": " + Printable.line(failure.toString(), 500));
            }
            if (!effort.mayBeSlow && System.nanoTime() - effort.startNanos > PATIENCE.toNanos()) {
                return Optional.of("Cannot " + effort.what + ": the broker is blocking it. Is the queue full?");
            }
        }
        return Optional.empty();
    }
}
