package io.github.camelselective.transport.jms;

import io.github.camelselective.guard.Fingerprint;
import io.github.camelselective.guard.ParkReason;
import io.github.camelselective.selector.Selector;
import io.github.camelselective.transport.SetupException;
import io.github.camelselective.transport.Source;
import io.github.camelselective.transport.WithoutControlHeaders;
import jakarta.jms.Connection;
import jakarta.jms.ConnectionFactory;
import jakarta.jms.Destination;
import jakarta.jms.JMSException;
import jakarta.jms.MessageConsumer;
import jakarta.jms.Session;
import jakarta.jms.Topic;
import java.util.Arrays;
import java.util.Locale;
import java.util.Objects;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.camel.component.jms.JmsConfiguration;
import org.apache.camel.component.jms.JmsEndpoint;
import org.apache.camel.component.jms.JmsHeaderFilterStrategy;
import org.apache.camel.component.jms.JmsKeyFormatStrategy;
import org.apache.camel.component.jms.JmsTemporaryQueueEndpoint;
import org.apache.camel.component.jms.JmsTemporaryTopicEndpoint;
import org.jspecify.annotations.Nullable;
import org.springframework.jms.support.destination.DestinationResolver;

/** What kind of channel a JMS endpoint is, and the settings that make consuming from it safe. */
final class JmsSetup {
    enum Kind {
        QUEUE,
        /** Durable or shared, so the broker stores its selector. */
        SUBSCRIPTION,
        /** A plain topic subscriber or a temporary destination: nothing outlives the consumer. */
        TRANSIENT
    }

    private static final Pattern SEVERAL_QUEUES = Pattern.compile("[,*>#]");

    private final Source source;
    private final JmsEndpoint endpoint;
    private final JmsConfiguration config;
    private final Kind kind;
    private final @Nullable String ownSelector;
    private boolean shared;
    private boolean recovers;
    private boolean redelivers;
    private boolean hasTransactionManager;

    JmsSetup(Source source) {
        this.source = source;
        this.endpoint = source.wrapped().privateEndpoint(source.context(), JmsEndpoint.class);
        this.config = endpoint.getConfiguration();
        String selector = endpoint.getSelector();
        this.ownSelector = selector == null || selector.isBlank() ? null : selector;
        if (endpoint instanceof JmsTemporaryQueueEndpoint || endpoint instanceof JmsTemporaryTopicEndpoint) {
            kind = Kind.TRANSIENT;
        } else if (!endpoint.isPubSubDomain()) {
            kind = Kind.QUEUE;
        } else {
            kind = isDurable() || config.isSubscriptionShared() ? Kind.SUBSCRIPTION : Kind.TRANSIENT;
        }
    }

    /** Refuses what would lose messages, and otherwise has the consumer acknowledge last. */
    void makeSafe() {
        shared = source.isShared(kind == Kind.QUEUE);
        if (shared && ownSelector != null && source.selection().rule() != null) {
            throw source.narrowedRule("the wrapped endpoint's selector");
        }
        if (ownSelector != null && !isBalanced(ownSelector)) {
            throw new SetupException(
                    "The brackets in the wrapped endpoint's selector do not balance.", "Correct that option.");
        }
        if (kind == Kind.SUBSCRIPTION && subscription() == null) {
            throw new SetupException("The subscription has no name.", "Set subscriptionName.");
        }
        hideControlHeaders();
        String acknowledgement = writtenAcknowledgement();
        boolean automatic =
                !config.isTransacted() && (acknowledgement.startsWith("AUTO") || acknowledgement.startsWith("DUPS"));
        if (automatic && shared) {
            throw new SetupException(
                    "Automatic acknowledgement loses a message of a shared queue when its consumer ends.",
                    "Leave acknowledgementModeName out. To consume without a transaction, set transacted=false.");
        }
        recovers = canRecover();
        redelivers = recovers && !automatic && kind != Kind.TRANSIENT;
        hasTransactionManager = config.getTransactionManager() != null
                || (config.isTransacted() && config.isLazyCreateTransactionManager());
        if (hasTransactionManager) {
            source.refuseHolding(
                    "with a transaction manager each attempt is a delivery, and the broker limits those",
                    "Leave transacted and transactionManager out, as the consumer has a transaction without them.");
        }
        if (redelivers) {
            acknowledgeLast();
        }
    }

    private void acknowledgeLast() {
        if ("false".equalsIgnoreCase(source.wrapped().option("transacted"))
                || (!config.isTransacted() && writtenAcknowledgement().startsWith("CLIENT"))) {
            config.setAcknowledgementModeName("CLIENT_ACKNOWLEDGE");
        } else if (!config.isTransacted()) {
            // A transaction manager would make Spring open a consumer for every message.
            config.setTransacted(true);
            config.setLazyCreateTransactionManager(false);
        }
    }

    /** False when camel-jms has to settle the messages itself, and the user accepts what that loses. */
    private boolean canRecover() {
        if (config.isAsyncConsumer()) {
            return cannotRecover(
                    "asyncConsumer acknowledges a message before its route has finished",
                    "Use concurrentConsumers instead");
        }
        if (config.isTransferException()) {
            return cannotRecover(
                    "transferException acknowledges a message although its route failed",
                    "Answer failures from onException(...).handled(true) instead");
        }
        // A parking queue that is named after a wildcard would match that wildcard.
        if (kind == Kind.QUEUE
                && SEVERAL_QUEUES.matcher(bareDestination()).find()
                && (shared || source.options().getFailedQueue() == null)) {
            return cannotRecover(
                    "The guard cannot hand a message back to " + destination() + ", which stands for several queues",
                    "Use one route for each queue, or channelMode=own with a failedQueue");
        }
        return true;
    }

    private boolean cannotRecover(String cause, String remedy) {
        if (shared) {
            throw new SetupException(cause + ".", remedy + ".");
        }
        source.requireLeaveToDrop(cause, remedy);
        return false;
    }

    /** A strategy of the user's own is left to decide. */
    private void hideControlHeaders() {
        if (endpoint.getHeaderFilterStrategy().getClass() == JmsHeaderFilterStrategy.class) {
            endpoint.setHeaderFilterStrategy(new WithoutControlHeaders(endpoint.getHeaderFilterStrategy()));
        }
    }

    /** Our brackets around the text would make {@code a) OR (b} valid, and let it escape them. */
    private static boolean isBalanced(String selector) {
        int depth = 0;
        boolean quoted = false;
        for (int i = 0; i < selector.length() && depth >= 0; i++) {
            char c = selector.charAt(i);
            quoted ^= c == '\'';
            if (!quoted && (c == '(' || c == ')')) {
                depth += c == '(' ? 1 : -1;
            }
        }
        return depth == 0;
    }

    private String writtenAcknowledgement() {
        return Objects.requireNonNullElse(source.wrapped().option("acknowledgementModeName"), "")
                .toUpperCase(Locale.ROOT);
    }

    Source source() {
        return source;
    }

    JmsEndpoint endpoint() {
        return endpoint;
    }

    Kind kind() {
        return kind;
    }

    boolean isShared() {
        return shared;
    }

    /** Whether the pipeline retries and parks what fails. */
    boolean recovers() {
        return recovers;
    }

    /** Whether a message that is not acknowledged comes again. */
    boolean redelivers() {
        return redelivers;
    }

    boolean isTransacted() {
        return config.isTransacted();
    }

    /** Such a transaction may span other resources, so every failed attempt has to roll it back. */
    boolean hasTransactionManager() {
        return hasTransactionManager;
    }

    /** The property that keeps a message from this selector's consumers. */
    String mark(Selector selector) {
        return Marks.DECLINED
                + Fingerprint.of(origin(), selector, source.selection().tagHeader());
    }

    /** A consumer of the queue, or of the subscription, which this creates if it is new. */
    MessageConsumer subscribe(Session session, Destination destination, @Nullable String selector) throws JMSException {
        if (kind != Kind.SUBSCRIPTION) {
            return session.createConsumer(destination, selector);
        }
        Topic topic = (Topic) destination;
        if (!config.isSubscriptionShared()) {
            return session.createDurableSubscriber(topic, subscription(), selector, config.isPubSubNoLocal());
        }
        return isDurable()
                ? session.createSharedDurableConsumer(topic, subscription(), selector)
                : session.createSharedConsumer(topic, subscription(), selector);
    }

    /** The selector that the user gave the wrapped endpoint. */
    @Nullable
    String ownSelector() {
        return ownSelector;
    }

    JmsKeyFormatStrategy keyFormat() {
        JmsKeyFormatStrategy strategy = endpoint.getJmsKeyFormatStrategy();
        return strategy == null ? new org.apache.camel.component.jms.DefaultJmsKeyFormatStrategy() : strategy;
    }

    boolean isDurable() {
        return config.getDurableSubscriptionName() != null || config.isSubscriptionDurable();
    }

    @Nullable
    String subscription() {
        return config.getSubscriptionName() != null
                ? config.getSubscriptionName()
                : config.getDurableSubscriptionName();
    }

    String destination() {
        return endpoint.getDestinationName();
    }

    /** Without the options that camel-activemq appends to the name, behind which Classic would ignore any suffix. */
    private String bareDestination() {
        return Objects.requireNonNullElse(destination(), "selective").replaceFirst("(?s)\\?.*", "");
    }

    /**
     * The queue or subscription that messages are parked from. Of Artemis's {@code address::queue} it is the queue
     * alone, as a parking queue on that address would get the address's messages.
     */
    String origin() {
        String name = kind == Kind.SUBSCRIPTION ? String.valueOf(subscription()) : bareDestination();
        return name.replaceFirst("^.*::", "");
    }

    String parkingQueue(ParkReason reason) {
        String name = kind == Kind.TRANSIENT ? SEVERAL_QUEUES.matcher(origin()).replaceAll("_") : origin();
        return source.parkingQueue(name, reason);
    }

    /** Equal for the endpoints that compete for this channel. */
    @Nullable
    Object group() {
        return kind == Kind.TRANSIENT
                ? null
                : Arrays.asList(
                        source.wrapped().scheme(),
                        source.wrapped().option("connectionFactory"),
                        kind,
                        bareDestination(),
                        config.getClientId(),
                        subscription());
    }

    ConnectionFactory connectionFactory() {
        return config.getOrCreateListenerConnectionFactory();
    }

    Connection connect() throws JMSException {
        return connectionFactory().createConnection();
    }

    /** A new object each time: Artemis checks once per object that the queue exists, and drops what it cannot route. */
    Destination queue(Session session, String name) throws JMSException {
        Destination queue = resolve(session, name, false);
        if (isLegacy(queue, name)
                && !isLegacy(resolve(session, destination(), endpoint.isPubSubDomain()), destination())) {
            throw new jakarta.jms.InvalidDestinationException("There is no queue named " + name);
        }
        return queue;
    }

    /** For a queue that it may not create, Artemis's client falls back on a name from its first version, and creates that. */
    private static boolean isLegacy(Destination destination, String name) {
        return Stream.of("jms.queue.", "jms.topic.")
                .anyMatch(prefix -> destination.toString().contains(prefix + name));
    }

    /** Where to send a message for it to reach this consumer's queue and no other. */
    Destination backToQueue(Session session) throws JMSException {
        Destination queue = queue(session, destination());
        if (destination().contains("::")) {
            try {
                session.createProducer(queue).close();
            } catch (jakarta.jms.InvalidDestinationException multicast) {
                // Artemis wants a topic for a multicast address, and still routes to the named queue alone.
                return resolve(session, destination(), true);
            }
        }
        return queue;
    }

    Destination resolve(Session session, String name, boolean topic) throws JMSException {
        DestinationResolver resolver = config.getDestinationResolver();
        if (resolver != null) {
            return resolver.resolveDestinationName(session, name, topic);
        }
        return topic ? session.createTopic(name) : session.createQueue(name);
    }
}
