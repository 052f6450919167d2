package io.github.camelselective.testkit;

import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;
import org.apache.rocketmq.client.exception.MQClientException;
import org.apache.rocketmq.client.producer.DefaultMQProducer;
import org.apache.rocketmq.client.producer.SendResult;
import org.apache.rocketmq.client.producer.SendStatus;
import org.apache.rocketmq.common.message.Message;
import org.apache.rocketmq.common.message.MessageAccessor;
import org.apache.rocketmq.common.message.MessageConst;

/** Publishes with RocketMQ's own client, as an application without Camel would. */
public final class RocketClient implements AutoCloseable {
    private final DefaultMQProducer producer = new DefaultMQProducer("testkit");

    public RocketClient(RocketBroker broker) {
        producer.setNamesrvAddr(broker.address());
        producer.setSendMsgTimeout((int) Ledger.PATIENCE.toMillis());
        try {
            producer.start();
        } catch (MQClientException e) {
            throw new IllegalStateException(e);
        }
    }

    /** The header {@code tag} becomes the tag, and every other a property. */
    public void send(String topic, String body, List<? extends Map<String, ?>> messages) throws Exception {
        send(topic, body.getBytes(StandardCharsets.UTF_8), messages);
    }

    /** The same, with any bytes as the body. */
    public void send(String topic, byte[] body, List<? extends Map<String, ?>> messages) throws Exception {
        for (Map<String, ?> headers : messages) {
            Message message = new Message(topic, body);
            headers.forEach((name, value) -> MessageAccessor.putProperty(
                    message, name.equals("tag") ? MessageConst.PROPERTY_TAGS : name, String.valueOf(value)));
            SendResult result = producer.send(message);
            if (result.getSendStatus() != SendStatus.SEND_OK) {
                throw new IllegalStateException(result.toString());
            }
        }
    }

    @Override
    public void close() {
        producer.shutdown();
    }
}
