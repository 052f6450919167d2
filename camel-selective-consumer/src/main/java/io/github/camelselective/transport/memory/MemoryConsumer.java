package io.github.camelselective.transport.memory;

import io.github.camelselective.transport.Inbound;
import io.github.camelselective.transport.Pipeline;
import java.time.Duration;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ExecutorService;
import org.apache.camel.CamelContext;
import org.apache.camel.Suspendable;
import org.apache.camel.component.stub.StubEndpoint;
import org.apache.camel.support.DefaultConsumer;
import org.jspecify.annotations.Nullable;

/** Polls on {@code concurrentConsumers} threads. Unlike the consumer of camel-stub, it stops with messages waiting. */
final class MemoryConsumer extends DefaultConsumer implements Suspendable {
    private static final long IDLE_MILLIS = 5;

    private final CamelContext context;
    private final int threadCount;
    private final MemoryPoller poller;
    private final Pipeline pipeline;
    private @Nullable ExecutorService threads;

    MemoryConsumer(StubEndpoint endpoint, MemoryPoller poller, Pipeline pipeline) {
        super(endpoint, exchange -> {});
        this.context = endpoint.getCamelContext();
        this.threadCount = endpoint.getConcurrentConsumers();
        this.poller = poller;
        this.pipeline = pipeline;
    }

    @Override
    protected void doStart() throws Exception {
        super.doStart();
        poller.start();
        ExecutorService pool =
                context.getExecutorServiceManager().newFixedThreadPool(this, "SelectiveStub", threadCount);
        threads = pool;
        for (int i = 0; i < threadCount; i++) {
            pool.execute(() -> consumeUntilShutdown(pool));
        }
    }

    private void consumeUntilShutdown(ExecutorService pool) {
        try {
            while (!pool.isShutdown()) {
                Inbound inbound = mayTake() ? take() : null;
                if (inbound == null) {
                    pipeline.retrier().pause(IDLE_MILLIS);
                } else {
                    pipeline.deliver(inbound);
                }
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        } catch (CancellationException stopping) {
            // The pipeline stops just before this consumer does.
        }
    }

    /** While Camel starts, the routes that this one calls may not be there yet. */
    private boolean mayTake() {
        return isStarted() && !context.isStarting() && !pipeline.retrier().isStopping();
    }

    private @Nullable Inbound take() throws InterruptedException {
        try {
            return poller.poll(Duration.ZERO);
        } catch (RuntimeException e) {
            getExceptionHandler().handleException("The stream that was sent as a body cannot be read", e);
            return null;
        }
    }

    @Override
    protected void doStop() throws Exception {
        if (threads != null) {
            context.getExecutorServiceManager().shutdownGraceful(threads);
            threads = null;
        }
        poller.stop();
        super.doStop();
    }
}
