package io.github.camelselective.transport.kafka;

import io.github.camelselective.selector.UnreadableMessageException;
import io.github.camelselective.selector.text.Printable;
import io.github.camelselective.transport.BodyOnce;
import io.github.camelselective.transport.Misses;
import io.github.camelselective.transport.SelectiveConstants;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.camel.Message;
import org.apache.camel.component.kafka.KafkaConstants;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.header.Header;
import org.jspecify.annotations.Nullable;

/** A record as a selector sees it. Of a repeated header the last counts, as in the route, and a null one is absent. */
final class RecordView extends BodyOnce implements Misses.Described {
    private final ConsumerRecord<?, ?> record;
    private final HeaderTypes types;
    private final Decoders decoders;
    private @Nullable Part key;
    private @Nullable Part value;
    private @Nullable String malformed;

    RecordView(ConsumerRecord<?, ?> record, HeaderTypes types, Decoders decoders) {
        this.record = record;
        this.types = types;
        this.decoders = decoders;
    }

    static String id(ConsumerRecord<?, ?> record) {
        return record.topic() + "-" + record.partition() + "@" + record.offset();
    }

    @Override
    public String id() {
        return id(record);
    }

    @Override
    public Set<String> headerNames() {
        return Stream.of(record.headers().toArray()).map(Header::key).collect(Collectors.toSet());
    }

    @Override
    public @Nullable Object header(String name) {
        return switch (name) {
            case KafkaConstants.KEY -> key().decoded();
            case KafkaConstants.TOPIC -> record.topic();
            case KafkaConstants.PARTITION -> record.partition();
            case KafkaConstants.OFFSET -> record.offset();
            case KafkaConstants.TIMESTAMP -> record.timestamp();
            default -> written(name);
        };
    }

    private @Nullable Object written(String name) {
        Header header = record.headers().lastHeader(name);
        byte[] bytes = header == null ? null : header.value();
        HeaderTypes.Type type = types.declared().get(name);
        if (bytes == null || type == null) {
            return bytes;
        }
        Object number = type.read(bytes);
        if (number != null) {
            return number;
        }
        malformed = "Header " + Printable.line(name, 80) + " of record " + id() + " has " + bytes.length
                + " bytes, and headerTypes declares it as " + type.label() + ", which has " + type.length + ".";
        // A binary value fails the record only if the answer depends on it, which an exception could not wait to see.
        return new byte[] {0};
    }

    /** The selector knows only that a value was binary, and this view knows why. */
    UnreadableMessageException explain(UnreadableMessageException cause) {
        return malformed == null ? cause : new UnreadableMessageException(malformed, cause);
    }

    /** An object of the user's own class has no fields that a selector can read, but the JSON it came from has. */
    @Override
    protected @Nullable Object rawBody() {
        Object decoded = value().decoded();
        boolean readable = decoded == null
                || decoded instanceof CharSequence
                || decoded instanceof byte[]
                || decoded instanceof Map
                || decoded instanceof List;
        return readable ? decoded : value().undecoded();
    }

    @Override
    public @Nullable Object payload() {
        return value().undecoded();
    }

    Part key() {
        if (key == null) {
            key = new Part("key", record, record.key(), decoders.key());
        }
        return key;
    }

    Part value() {
        if (value == null) {
            value = new Part("value", record, record.value(), decoders.value());
        }
        return value;
    }

    /** Gives the exchange that camel-kafka made of this record its real content. */
    void fill(Message message) {
        message.setBody(value().decodedOrBytes());
        message.removeHeader(SelectiveConstants.STAMP);
        types.applyTo(message, record.headers());
    }
}
