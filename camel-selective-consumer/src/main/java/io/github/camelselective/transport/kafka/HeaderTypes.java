package io.github.camelselective.transport.kafka;

import io.github.camelselective.selector.text.Printable;
import io.github.camelselective.transport.SetupException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.camel.Message;
import org.apache.kafka.common.header.Header;
import org.apache.kafka.common.header.Headers;
import org.jspecify.annotations.Nullable;

/** The headers that hold big-endian numbers, as Kafka's and Camel's serializers write them. */
record HeaderTypes(Map<String, Type> declared) {
    private static final String REMEDY = "Write name:type, as in amount:int,weight:double. The types are short, int,"
            + " long, float and double; text needs none.";

    enum Type {
        SHORT(Short.BYTES),
        INT(Integer.BYTES),
        LONG(Long.BYTES),
        FLOAT(Float.BYTES),
        DOUBLE(Double.BYTES);

        final int length;

        Type(int length) {
            this.length = length;
        }

        /** Null for bytes of another length. */
        @Nullable
        Object read(byte[] bytes) {
            if (bytes.length != length) {
                return null;
            }
            ByteBuffer buffer = ByteBuffer.wrap(bytes);
            return switch (this) {
                case SHORT -> buffer.getShort();
                case INT -> buffer.getInt();
                case LONG -> buffer.getLong();
                case FLOAT -> buffer.getFloat();
                case DOUBLE -> buffer.getDouble();
            };
        }

        String label() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    static HeaderTypes parse(@Nullable String text) {
        Map<String, Type> declared = new HashMap<>();
        for (String entry : text == null || text.isBlank() ? new String[0] : text.split(",", -1)) {
            int colon = entry.lastIndexOf(':');
            String name = entry.substring(0, Math.max(0, colon)).strip();
            String label = entry.substring(colon + 1).strip();
            Type type = Stream.of(Type.values())
                    .filter(each -> !name.isEmpty() && each.label().equalsIgnoreCase(label))
                    .findFirst()
                    .orElseThrow(() -> new SetupException(
                            "headerTypes cannot hold '" + Printable.line(entry.strip(), 80) + "'.", REMEDY));
            if (declared.put(name, type) != null) {
                throw new SetupException(
                        "headerTypes names '" + Printable.line(name, 80) + "' twice.", "Give each header one type.");
            }
        }
        return new HeaderTypes(Map.copyOf(declared));
    }

    /**
     * Gives the route numbers in place of bytes, so that a filter or router in it reads what the consumer read. A short
     * or a float stays as it is, because camel-kafka's producer could not send it on.
     */
    void applyTo(Message message, Headers headers) {
        declared.forEach((name, type) -> {
            Header header = headers.lastHeader(name);
            if (header != null
                    && type != Type.SHORT
                    && type != Type.FLOAT
                    && message.getHeader(name) instanceof byte[] bytes
                    && bytes.length == type.length
                    && Arrays.equals(bytes, header.value())) {
                message.setHeader(name, type.read(bytes));
            }
        });
    }
}
