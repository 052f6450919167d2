package io.github.camelselective.testkit;

import jakarta.jms.BytesMessage;
import jakarta.jms.Connection;
import jakarta.jms.ConnectionFactory;
import jakarta.jms.Destination;
import jakarta.jms.JMSException;
import jakarta.jms.Message;
import jakarta.jms.MessageConsumer;
import jakarta.jms.MessageProducer;
import jakarta.jms.Session;
import java.util.ArrayList;
import java.util.Enumeration;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** A native JMS client: it sends and reads with no Camel in between. */
public final class JmsClient implements AutoCloseable {
    private static final int BATCH = 500;

    private final Connection connection;
    private final Session session;

    public JmsClient(ConnectionFactory factory) throws JMSException {
        connection = factory.createConnection();
        session = connection.createSession(true, Session.SESSION_TRANSACTED);
        connection.start();
    }

    public Session session() {
        return session;
    }

    /** Takes a name as camel-jms does: {@code topic:name}, {@code queue:name} or a queue's bare name. */
    public Destination destination(String name) throws JMSException {
        return name.startsWith("topic:")
                ? session.createTopic(name.substring("topic:".length()))
                : session.createQueue(name.replaceFirst("^queue:", ""));
    }

    /** Sends one text message for each set of properties. */
    public void send(String to, String body, List<? extends Map<String, ?>> messages) throws JMSException {
        try (MessageProducer producer = session.createProducer(destination(to))) {
            int sent = 0;
            for (Map<String, ?> properties : messages) {
                producer.send(with(session.createTextMessage(body), properties));
                if (++sent % BATCH == 0) {
                    session.commit();
                }
            }
            session.commit();
        }
    }

    public void send(String to, Message message, int deliveryMode, int priority, long timeToLive) throws JMSException {
        try (MessageProducer producer = session.createProducer(destination(to))) {
            producer.send(message, deliveryMode, priority, timeToLive);
            session.commit();
        }
    }

    public static <M extends Message> M with(M message, Map<String, ?> properties) throws JMSException {
        for (Map.Entry<String, ?> property : properties.entrySet()) {
            message.setObjectProperty(property.getKey(), property.getValue());
        }
        return message;
    }

    /** Takes this many messages off a queue, or fails. */
    public List<Message> take(String queue, long count) throws JMSException {
        List<Message> taken = new ArrayList<>();
        try (MessageConsumer consumer = session.createConsumer(destination(queue))) {
            while (taken.size() < count) {
                Message message = consumer.receive(30_000);
                if (message == null) {
                    throw new AssertionError("Got " + taken.size() + " of " + count + " messages from " + queue);
                }
                if (message instanceof BytesMessage bytes) {
                    // Artemis streams a large body, which is gone once the next message is received.
                    bytes.getBody(byte[].class);
                    bytes.reset();
                }
                taken.add(message);
                if (taken.size() % 100 == 0) {
                    // Classic reads the next page of a queue only when it hears from a consumer.
                    session.commit();
                }
            }
            session.commit();
        }
        return taken;
    }

    public static Map<String, Object> properties(Message message) throws JMSException {
        Map<String, Object> properties = new TreeMap<>();
        for (Enumeration<?> names = message.getPropertyNames(); names.hasMoreElements(); ) {
            String name = names.nextElement().toString();
            properties.put(name, message.getObjectProperty(name));
        }
        return properties;
    }

    @Override
    public void close() throws JMSException {
        connection.close();
    }
}
