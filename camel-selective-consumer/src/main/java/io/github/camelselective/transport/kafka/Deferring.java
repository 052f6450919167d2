package io.github.camelselective.transport.kafka;

import io.github.camelselective.selector.Internal;
import java.nio.ByteBuffer;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.kafka.common.header.Headers;
import org.apache.kafka.common.serialization.Deserializer;

/** Stands in for the user's deserializers inside Kafka's client, which creates it by name. It copies nothing. */
@Internal
public final class Deferring implements Deserializer<Object> {
    /** A setting whose value, an {@link AtomicBoolean}, is set if the client does create this deserializer. */
    static final String IN_USE = "selective.deferring";

    @Override
    public void configure(Map<String, ?> settings, boolean isKey) {
        if (settings.get(IN_USE) instanceof AtomicBoolean inUse) {
            inUse.set(true);
        }
    }

    @Override
    public Object deserialize(String topic, byte[] data) {
        return new Encoded(ByteBuffer.wrap(data), null);
    }

    @Override
    public Object deserialize(String topic, Headers headers, ByteBuffer data) {
        return new Encoded(data, null);
    }
}
