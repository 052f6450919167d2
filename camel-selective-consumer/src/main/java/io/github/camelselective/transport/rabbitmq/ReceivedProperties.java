package io.github.camelselective.transport.rabbitmq;

import com.rabbitmq.client.AMQP;
import com.rabbitmq.client.Envelope;
import org.springframework.amqp.core.Message;
import org.springframework.amqp.core.MessageProperties;
import org.springframework.amqp.rabbit.support.DefaultMessagePropertiesConverter;

/** Shows Spring and Camel a message as it was first published, and keeps the exact properties for making copies. */
final class ReceivedProperties extends DefaultMessagePropertiesConverter {
    static Received of(Message message) {
        return (Received) message.getMessageProperties().getTargetBean();
    }

    @Override
    public MessageProperties toMessageProperties(AMQP.BasicProperties source, Envelope envelope, String charset) {
        Received received = new Received(envelope, source);
        MessageProperties properties;
        try {
            properties = super.toMessageProperties(received.properties(), received.envelope(), charset);
        } catch (RuntimeException oddHeader) {
            // Spring gives a few headers a type, and would close the channel over one that has another.
            properties = super.toMessageProperties(
                    received.properties().builder().headers(null).build(), received.envelope(), charset);
            properties.getHeaders().putAll(received.headers());
        }
        // The one slot for an object that is never sent anywhere. Only annotated listeners use it.
        properties.setTargetBean(received);
        return properties;
    }
}
