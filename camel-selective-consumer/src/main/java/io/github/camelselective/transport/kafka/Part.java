package io.github.camelselective.transport.kafka;

import io.github.camelselective.selector.UnreadableMessageException;
import io.github.camelselective.selector.text.Printable;
import java.nio.ByteBuffer;
import java.util.function.Supplier;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.header.Headers;
import org.apache.kafka.common.serialization.Deserializer;
import org.jspecify.annotations.Nullable;

/** A record's key or value, decoded at most once and only when asked for. */
final class Part {
    private final String name;
    private final ConsumerRecord<?, ?> record;
    private final Supplier<Headers> headers;
    private final @Nullable Object raw;
    private final Deserializer<?> deserializer;
    private boolean tried;
    private @Nullable Object decoded;
    private @Nullable UnreadableMessageException failure;

    /** A {@code raw} that is not {@link Encoded} is null, or has been decoded by the client. */
    Part(
            String name,
            ConsumerRecord<?, ?> record,
            Supplier<Headers> headers,
            @Nullable Object raw,
            Deserializer<?> deserializer) {
        this.name = name;
        this.record = record;
        this.headers = headers;
        this.raw = raw;
        this.deserializer = deserializer;
    }

    /** The bytes that travelled, unless the client has decoded them. */
    @Nullable
    Object undecoded() {
        return raw instanceof Encoded encoded ? encoded.bytes() : raw;
    }

    @Nullable
    Object decoded() {
        UnreadableMessageException unreadable = failure();
        if (unreadable != null) {
            throw unreadable;
        }
        return decoded;
    }

    @Nullable
    Object decodedOrBytes() {
        return failure() == null ? decoded : undecoded();
    }

    @Nullable
    UnreadableMessageException failure() {
        if (!tried) {
            tried = true;
            try {
                decoded = raw instanceof Encoded encoded ? decode(encoded) : copyOf(raw);
            } catch (Exception | Error e) {
                // A missing class or a huge or deep value must not end the thread that polls.
                failure = new UnreadableMessageException(
                        "The " + name + " of record " + RecordView.id(record) + " cannot be deserialized: "
                                + Printable.line(e.toString(), 300),
                        e);
            }
        }
        return failure;
    }

    /** Whether decoding has been tried and has failed, with a deserializer that can be asked again. */
    boolean mayDecodeLater() {
        return failure != null && raw instanceof Encoded encoded && encoded.failure() == null;
    }

    private @Nullable Object decode(Encoded encoded) {
        if (encoded.failure() != null) {
            throw encoded.failure();
        }
        // A deserializer may hand its buffer to the route, which may change it.
        return deserializer.deserialize(record.topic(), headers.get(), ByteBuffer.wrap(encoded.bytes()));
    }

    private static @Nullable Object copyOf(@Nullable Object decoded) {
        return decoded instanceof byte[] bytes ? bytes.clone() : decoded;
    }
}
