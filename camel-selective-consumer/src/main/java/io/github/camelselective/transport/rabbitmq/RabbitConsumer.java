package io.github.camelselective.transport.rabbitmq;

import com.rabbitmq.client.Channel;
import io.github.camelselective.transport.Gate;
import io.github.camelselective.transport.Retrier;
import java.io.IOException;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.TimeUnit;
import org.apache.camel.Suspendable;
import org.apache.camel.component.springrabbit.SpringRabbitMQConsumer;
import org.apache.camel.component.springrabbit.SpringRabbitMQEndpoint;
import org.apache.camel.support.DefaultConsumer;
import org.apache.camel.support.service.ServiceHelper;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.amqp.core.AcknowledgeMode;
import org.springframework.amqp.rabbit.listener.AbstractMessageListenerContainer;
import org.springframework.amqp.rabbit.listener.ConsumeOkEvent;
import org.springframework.amqp.rabbit.listener.DirectMessageListenerContainer;

/** Runs camel-spring-rabbitmq's listener container over our topology, and keeps that topology in place. */
final class RabbitConsumer extends DefaultConsumer implements Suspendable {
    private static final Logger LOG = LoggerFactory.getLogger(RabbitConsumer.class);
    private static final long CHECK_MILLIS = 1_000;

    private final RabbitSetup setup;
    private final Topology topology;
    private final Gate gate;
    private final Publisher publisher;
    private final Set<String> leftBehind = ConcurrentHashMap.newKeySet();
    private @Nullable SpringRabbitMQConsumer stock;
    private @Nullable ExecutorService keeper;

    RabbitConsumer(RabbitSetup setup, Topology topology, Gate gate) {
        super(setup.endpoint(), gate.processor(GuardedListener::inboundOf));
        this.setup = setup;
        this.topology = topology;
        this.gate = gate;
        this.publisher = new Publisher(setup.endpoint().getConnectionFactory(), gate.retrier()::isStopping);
    }

    @Override
    protected void doStart() throws Exception {
        super.doStart();
        try {
            topology.declare();
            if (setup.parks()) {
                publisher.requirePermission();
            }
            GuardedListener listener = consume();
            keeper = threads()
                    .newSingleThreadExecutor(
                            this, "SelectiveTopology[" + setup.queues().get(0) + "]");
            keeper.execute(() -> keep(listener.suspects()));
        } catch (Exception e) {
            throw Topology.explain(e);
        }
    }

    /** Camel's consumer makes a container without our settings when it restarts, so each start gets a new consumer. */
    private GuardedListener consume() throws Exception {
        Set<String> queues = setup.consumed().keySet();
        SpringRabbitMQEndpoint endpoint = setup.endpoint();
        boolean autoDeclare = endpoint.isAutoDeclare();
        endpoint.setAutoDeclare(false);
        AbstractMessageListenerContainer container = endpoint.createMessageListenerContainer();
        container.setQueueNames(queues.toArray(String[]::new));
        container.setMessagePropertiesConverter(new ReceivedProperties());
        container.setMissingQueuesFatal(false);
        container.setRecoveryInterval(CHECK_MILLIS);
        container.setFailedDeclarationRetryInterval(CHECK_MILLIS);
        if (container instanceof DirectMessageListenerContainer direct) {
            direct.setMonitorInterval(CHECK_MILLIS);
        }
        if (setup.parks()) {
            container.setAcknowledgeMode(AcknowledgeMode.MANUAL);
            container.setAdviceChain();
            // One delivery has one acknowledgement, so a batch of Spring's cannot be taken apart.
            container.setDeBatchingEnabled(false);
        }
        Set<String> waiting = ConcurrentHashMap.newKeySet();
        waiting.addAll(queues);
        CountDownLatch consuming = new CountDownLatch(1);
        container.setApplicationEventPublisher(event -> {
            if (event instanceof ConsumeOkEvent ok && waiting.remove(ok.getQueue()) && waiting.isEmpty()) {
                consuming.countDown();
            }
        });
        SpringRabbitMQConsumer consumer = new SpringRabbitMQConsumer(endpoint, getProcessor(), container);
        consumer.setRoute(getRoute());
        consumer.setRouteId(getRouteId());
        GuardedListener listener = new GuardedListener(
                new RabbitInbound.Shared(setup, publisher, topology, container::isRunning), consumer, gate);
        container.setMessageListener(listener);
        stock = consumer;
        ServiceHelper.startService(endpoint, consumer);
        endpoint.setAutoDeclare(autoDeclare);
        if (endpoint.isAutoStartup()
                && !endpoint.isExclusive()
                && !consuming.await(2 * CHECK_MILLIS, TimeUnit.MILLISECONDS)) {
            // The container keeps the reason to itself and retries, so ask the broker the same.
            for (String queue : waiting) {
                Channels.use(endpoint.getConnectionFactory(), channel -> channel.basicGet(queue, false));
            }
        }
        return listener;
    }

    /** A closed channel means that the connection was lost or that a queue is gone. Either may have taken more with it. */
    private void keep(Suspects suspects) {
        Retrier retrier = gate.retrier();
        Channel watch = null;
        try {
            while (!retrier.isStopping()) {
                try {
                    if (watch == null) {
                        watch = Channels.open(setup.endpoint().getConnectionFactory());
                    }
                    watch = check(watch, suspects);
                } catch (InterruptedException e) {
                    throw e;
                } catch (Exception e) {
                    LOG.debug("Declaring the topology of {} again", setup.queues(), e);
                    Channels.close(watch);
                    watch = retrier.isStopping()
                            ? null
                            : retrier.insist("declare its queues and bindings", this::restore);
                }
                retrier.pause(CHECK_MILLIS);
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        } catch (CancellationException stopping) {
            // The consumer is stopping.
        } finally {
            Channels.close(watch);
        }
    }

    /** Returns the channel to check with next time, or null for a new one. */
    private @Nullable Channel check(Channel watch, Suspects suspects) throws Exception {
        for (String queue : setup.consumed().keySet()) {
            watch.queueDeclarePassive(queue);
        }
        for (String queue : setup.parks() ? setup.queues() : List.<String>of()) {
            // A replica that is alive fetches its own message at once, so one that is seen twice was left behind.
            if (watch.messageCount(setup.attempts(queue)) == 0) {
                leftBehind.remove(queue);
            } else if (!leftBehind.add(queue)) {
                suspects.drain(queue);
            }
        }
        try {
            if (setup.kind() != RabbitSetup.Kind.NAMED) {
                watch.exchangeDeclarePassive(setup.selectorExchange());
            }
            return watch;
        } catch (IOException e) {
            if (!Channels.isRefusal(e, com.rabbitmq.client.AMQP.NOT_FOUND)) {
                throw e;
            }
            topology.requireSelectorExchange();
            return null;
        }
    }

    private Channel restore() throws Exception {
        try {
            topology.restore();
            return Channels.open(setup.endpoint().getConnectionFactory());
        } catch (Exception e) {
            throw Topology.explain(e);
        }
    }

    @Override
    protected void doStop() throws Exception {
        ServiceHelper.stopService(stock, setup.endpoint());
        stock = null;
        if (keeper != null) {
            threads().shutdownGraceful(keeper);
            keeper = null;
        }
        publisher.close();
        try {
            topology.removeTemporary();
        } catch (Exception e) {
            LOG.debug("The broker will remove {} when it expires", setup.queues(), e);
        }
        super.doStop();
    }

    @Override
    protected void doSuspend() {
        ServiceHelper.suspendService(stock);
    }

    @Override
    protected void doResume() {
        ServiceHelper.resumeService(stock);
    }

    private org.apache.camel.spi.ExecutorServiceManager threads() {
        return getEndpoint().getCamelContext().getExecutorServiceManager();
    }
}
