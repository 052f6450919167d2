package io.github.camelselective.cli;

import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;

/** Lets a command wait for Ctrl-C, and holds the JVM's exit until the command has tidied up. */
final class StopSignal implements AutoCloseable {
    private static final long GRACE_SECONDS = 30;

    private final CountDownLatch signalled = new CountDownLatch(1);
    private final CountDownLatch tidied = new CountDownLatch(1);

    /** Call before announcing that Ctrl-C works. */
    void listen() {
        Runtime.getRuntime().addShutdownHook(new Thread(this::holdExit, "selective-stop"));
    }

    void await() throws InterruptedException {
        signalled.await();
    }

    private void holdExit() {
        signalled.countDown();
        try {
            tidied.await(GRACE_SECONDS, TimeUnit.SECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    @Override
    public void close() {
        tidied.countDown();
    }
}
