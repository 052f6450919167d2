package io.github.camelselective.transport.jms;

import io.github.camelselective.selector.text.Printable;
import io.github.camelselective.transport.SetupException;
import jakarta.jms.Connection;
import jakarta.jms.Destination;
import jakarta.jms.InvalidClientIDException;
import jakarta.jms.InvalidSelectorException;
import jakarta.jms.JMSException;
import jakarta.jms.JMSRuntimeException;
import jakarta.jms.Session;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.jms.support.JmsUtils;

/** Asks the broker at start whether it accepts the consumer. Spring would leave the route started, and retry for ever. */
final class Probe {
    private static final Logger LOG = LoggerFactory.getLogger(Probe.class);

    private final JmsSetup setup;

    Probe(JmsSetup setup) {
        this.setup = setup;
    }

    /** Returns false when the broker cannot be reached, which camel-jms waits out. */
    boolean run(@Nullable String selector) {
        Connection connection;
        try {
            connection = setup.connect();
        } catch (JMSException | JMSRuntimeException unreachable) {
            LOG.debug("Cannot check the selector of {} yet", setup.source().wrapped(), unreachable);
            return false;
        }
        Session session = null;
        try {
            String clientId = setup.endpoint().getConfiguration().getClientId();
            if (setup.kind() == JmsSetup.Kind.SUBSCRIPTION && clientId != null && isSharedSubscription()) {
                connection.setClientID(clientId);
            }
            session = connection.createSession(false, Session.CLIENT_ACKNOWLEDGE);
            subscribe(SideSessions.uncached(session), selector);
            if (setup.recovers() && setup.source().parks() && connection.getClientID() != null) {
                requireSecondConnection();
            }
            if (setup.isShared() && Provider.of(connection.getMetaData()) == Provider.CLASSIC) {
                LOG.warn(
                        "ActiveMQ Classic looks at only maxPageSize messages of {} (200 by default). That many waiting for"
                                + " a stopped consumer block the others: raise maxPageSize in the queue's policyEntry.",
                        setup.destination());
            }
            return true;
        } catch (InvalidSelectorException e) {
            throw invalidSelector(e);
        } catch (JMSException | JMSRuntimeException e) {
            if (String.valueOf(e.getMessage()).contains("AMQ229083")) {
                throw new SetupException(
                        "Subscription '" + setup.subscription() + "' is in use with another selector.",
                        "Give selector= the text that its other consumers use, or use another subscriptionName.",
                        e);
            }
            LOG.debug("Cannot check the selector of {} yet", setup.source().wrapped(), e);
            return false;
        } finally {
            JmsUtils.closeSession(session == null ? null : SideSessions.uncached(session));
            JmsUtils.closeConnection(connection);
        }
    }

    static SetupException invalidSelector(Exception refusal) {
        return new SetupException(
                "The broker refuses the selector: " + Printable.line(String.valueOf(refusal.getMessage()), 300) + ".",
                "Correct the wrapped endpoint's selector option, or move its condition to sql.",
                refusal);
    }

    /** The connection is never started, and no probe but a shared subscription's can match a message. */
    private void subscribe(Session session, @Nullable String selector) throws JMSException {
        if (setup.destination() == null
                || setup.endpoint() instanceof org.apache.camel.component.jms.DestinationEndpoint) {
            return;
        }
        Destination destination =
                setup.resolve(session, setup.destination(), setup.endpoint().isPubSubDomain());
        String own = setup.ownSelector();
        if (selector != null) {
            session.createConsumer(destination, "(" + selector + ") AND 1 = 0").close();
        }
        if (isSharedSubscription()) {
            setup.subscribe(session, destination, own).close();
        }
    }

    private boolean isSharedSubscription() {
        return setup.kind() == JmsSetup.Kind.SUBSCRIPTION
                && setup.endpoint().getConfiguration().isSubscriptionShared();
    }

    private void requireSecondConnection() throws JMSException {
        Connection second = null;
        try {
            second = setup.connect();
            second.createSession(false, Session.AUTO_ACKNOWLEDGE).close();
        } catch (InvalidClientIDException e) {
            throw new SetupException(
                    "The connection factory's client id allows one connection, and parking needs another.",
                    "Set the id with the endpoint's clientId option instead.",
                    e);
        } finally {
            JmsUtils.closeConnection(second);
        }
    }
}
