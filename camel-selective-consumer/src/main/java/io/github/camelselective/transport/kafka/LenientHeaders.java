package io.github.camelselective.transport.kafka;

import io.github.camelselective.selector.text.Printable;
import org.apache.camel.component.kafka.serde.KafkaHeaderDeserializer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** camel-kafka gives up a whole poll when a {@code headerDeserializer} throws, so such a header stays bytes. */
record LenientHeaders(KafkaHeaderDeserializer users) implements KafkaHeaderDeserializer {
    private static final Logger LOG = LoggerFactory.getLogger(LenientHeaders.class);

    @Override
    public @Nullable Object deserialize(String key, byte @Nullable [] value) {
        try {
            return users.deserialize(key, value);
        } catch (Exception e) {
            LOG.warn(
                    "The headerDeserializer failed on header {} with {}. The route gets its bytes.",
                    Printable.line(key, 80),
                    e.getClass().getName());
            return value;
        }
    }
}
