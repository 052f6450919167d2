package io.github.camelselective.transport.kafka;

import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/**
 * A key or a value as it travelled.
 *
 * @param failure why it cannot be decoded, when deserializers that only the client has have tried already
 */
record Encoded(ByteBuffer buffer, @Nullable RuntimeException failure) {
    byte[] bytes() {
        byte[] bytes = new byte[buffer.remaining()];
        buffer.duplicate().get(bytes);
        return bytes;
    }
}
