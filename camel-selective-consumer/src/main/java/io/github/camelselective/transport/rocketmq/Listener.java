package io.github.camelselective.transport.rocketmq;

import io.github.camelselective.transport.Pipeline;
import java.util.concurrent.CancellationException;
import org.apache.camel.spi.ExceptionHandler;
import org.apache.rocketmq.client.consumer.DefaultMQPushConsumer;
import org.apache.rocketmq.client.consumer.listener.ConsumeConcurrentlyContext;
import org.apache.rocketmq.client.consumer.listener.ConsumeConcurrentlyStatus;
import org.apache.rocketmq.client.consumer.listener.ConsumeOrderlyContext;
import org.apache.rocketmq.client.consumer.listener.ConsumeOrderlyStatus;
import org.apache.rocketmq.client.consumer.listener.MessageListenerConcurrently;
import org.apache.rocketmq.client.consumer.listener.MessageListenerOrderly;
import org.apache.rocketmq.client.impl.consumer.ProcessQueue;
import org.apache.rocketmq.common.message.MessageAccessor;
import org.apache.rocketmq.common.message.MessageConst;
import org.apache.rocketmq.common.message.MessageExt;
import org.apache.rocketmq.common.message.MessageQueue;

/**
 * Gives each message to the pipeline, and keeps what the client has fetched ahead out of a route that is suspended or
 * stopping. It never reports a failure to the client, which would count it and in the end dead-letter the message.
 */
final class Listener {
    /** How long a stop waits for the last results. Camel has waited for the route before that. */
    private static final long GRACE_MILLIS = 1_000;

    /** How soon a message that the pipeline gave back comes again. */
    private static final long AGAIN_MILLIS = 1_000;

    private final DefaultMQPushConsumer client;
    private final GroupClient group;
    private final RocketInbound.Context context;
    private final Pipeline pipeline;
    private final ExceptionHandler errors;
    private final Suspects suspects;
    private volatile boolean open = true;

    Listener(
            DefaultMQPushConsumer client,
            GroupClient group,
            RocketInbound.Context context,
            Pipeline pipeline,
            ExceptionHandler errors) {
        this.client = client;
        this.group = group;
        this.context = context;
        this.pipeline = pipeline;
        this.errors = errors;
        this.suspects = new Suspects(group, pipeline::reassigned);
    }

    void register(boolean ordered) {
        client.setMaxReconsumeTimes(Integer.MAX_VALUE);
        client.setAwaitTerminationMillisWhenShutdown(GRACE_MILLIS);
        // The client calls this only after it has begun to pull, so a queue's first message tells the pipeline too.
        client.setMessageQueueListener((topic, all, own) -> {
            suspects.leaveLostQueues();
            pipeline.reassigned();
        });
        if (ordered) {
            MessageListenerOrderly orderly = (one, answer) -> inOrder(one.get(0), answer);
            client.registerMessageListener(orderly);
        } else {
            MessageListenerConcurrently concurrent = (one, answer) -> inAnyOrder(one.get(0), answer);
            client.registerMessageListener(concurrent);
        }
    }

    @SuppressWarnings("deprecation") // A rollback is the only answer that the client does not count as a failure.
    private ConsumeOrderlyStatus inOrder(MessageExt message, ConsumeOrderlyContext answer) {
        ProcessQueue fetched = group.fetched(answer.getMessageQueue());
        if (fetched != null && take(message, answer.getMessageQueue(), fetched, false)) {
            return ConsumeOrderlyStatus.SUCCESS;
        }
        answer.setAutoCommit(false);
        return ConsumeOrderlyStatus.ROLLBACK;
    }

    private ConsumeConcurrentlyStatus inAnyOrder(MessageExt message, ConsumeConcurrentlyContext answer) {
        // The client takes a message that was begun 15 minutes ago for a failed one, while it waits or its route runs.
        MessageAccessor.clearProperty(message, MessageConst.PROPERTY_CONSUME_START_TIMESTAMP);
        ProcessQueue fetched = group.fetched(answer.getMessageQueue());
        if (fetched != null) {
            if (take(message, answer.getMessageQueue(), fetched, true)) {
                return ConsumeConcurrentlyStatus.CONSUME_SUCCESS;
            }
            fetched.setDropped(true);
        }
        // The client ignores the answer about a message of a dropped queue, so the offset stays before it.
        return ConsumeConcurrentlyStatus.RECONSUME_LATER;
    }

    /**
     * Returns whether the message was acknowledged.
     *
     * @param waitsForResume a concurrent listener cannot give back one message, so it keeps it until the stop
     */
    private boolean take(MessageExt message, MessageQueue queue, ProcessQueue fetched, boolean waitsForResume) {
        try {
            while (!fetched.isDropped() && (open || (waitsForResume && awaitResume()))) {
                try (Suspects.Turn turn = suspects.awaitTurn(message, queue, fetched)) {
                    if (!open || fetched.isDropped()) {
                        continue;
                    }
                    Fetched inbound =
                            new Fetched(message, new Position(queue, message.getQueueOffset()), fetched, turn);
                    pipeline.deliver(inbound);
                    if (inbound.acknowledged || fetched.isDropped()) {
                        return inbound.acknowledged;
                    }
                } catch (CancellationException e) {
                    throw e;
                } catch (RuntimeException | Error e) {
                    errors.handleException("The consumer could not handle a message, and tries it again", e);
                }
                pipeline.retrier().pause(AGAIN_MILLIS);
            }
            return false;
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            return false;
        } catch (CancellationException stoppingOrReassigned) {
            return false;
        }
    }

    /** Returns true, unless the client's shutdown interrupts it. */
    private synchronized boolean awaitResume() throws InterruptedException {
        while (!open) {
            wait();
        }
        return true;
    }

    /** Does not wait for the route, whose own thread may be the caller. */
    void suspend() {
        open = false;
        client.suspend();
    }

    void resume() {
        synchronized (this) {
            open = true;
            notifyAll();
        }
        client.resume();
    }

    void stop() {
        suspend();
        try {
            suspects.leaveAll(GRACE_MILLIS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        } finally {
            group.shutdown();
        }
    }

    /** A message that the client has delivered. */
    private final class Fetched extends RocketInbound {
        private final Position position;
        private final ProcessQueue queue;
        private final Suspects.Turn turn;
        private boolean acknowledged;

        Fetched(MessageExt message, Position position, ProcessQueue queue, Suspects.Turn turn) {
            super(context, message, position);
            this.position = position;
            this.queue = queue;
            this.turn = turn;
        }

        @Override
        public String id() {
            return position.toString();
        }

        @Override
        public int deliveries() {
            return turn.deliveries();
        }

        @Override
        public void keepAlive() {
            if (queue.isDropped()) {
                throw new CancellationException("Another member has the queue now");
            }
        }

        @Override
        public void acknowledge() throws Exception {
            acknowledged = true;
            turn.acknowledge();
        }
    }
}
