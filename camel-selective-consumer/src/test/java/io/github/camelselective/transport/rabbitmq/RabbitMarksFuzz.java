package io.github.camelselective.transport.rabbitmq;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.rabbitmq.client.AMQP;
import com.rabbitmq.client.Envelope;
import com.rabbitmq.client.impl.LongStringHelper;
import com.rabbitmq.client.impl.ValueReader;
import com.rabbitmq.client.impl.ValueWriter;
import io.github.camelselective.selector.UnreadableMessageException;
import io.github.camelselective.selector.eval.JsonBody;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.math.BigInteger;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The input is a message's headers as a JSON object, a forged trail among them. Copies go through AMQP's encoding. */
final class RabbitMarksFuzz {
    private static final Envelope ENVELOPE = new Envelope(1, true, "orders", "paid");

    private RabbitMarksFuzz() {}

    public static void fuzzerTestOneInput(byte[] input) throws IOException {
        Map<String, Object> headers;
        try {
            if (!(JsonBody.read(input) instanceof Map<?, ?> json)) {
                return;
            }
            headers = table(json);
        } catch (UnreadableMessageException notJson) {
            return;
        }
        Received received = receive(new AMQP.BasicProperties.Builder()
                .headers(headers)
                .expiration(input.length % 2 == 0 ? null : "60000")
                .build());
        assertThat(received.headers()).doesNotContainKey(Received.TRAIL);
        assertThat(received.returns()).isBetween(0, Integer.MAX_VALUE - 1);
        assertThat(received.hops()).isBetween(0, Integer.MAX_VALUE - 1);
        assertThat(received.age().isNegative()).isFalse();
        assertThat(received.expiresAt()).isNotNegative();

        assertThat(receive(received.forDelay()).hops()).isEqualTo(Math.min(received.hops() + 1, Integer.MAX_VALUE - 1));
        assertThat(receive(received.forInbox()).hops()).isEqualTo(received.hops());
        Received fresh = receive(received.afresh(received.headers(), received.expiresAt()));
        assertThat(fresh.hops()).isZero();
        for (AMQP.BasicProperties copy : List.of(received.forDelay(), received.forInbox())) {
            assertThat(copy.getHeaders()).doesNotContainKeys("CC", "x-death");
            if (copy.getExpiration() != null) {
                assertThat(Long.parseLong(copy.getExpiration()))
                        .isBetween(1L, Duration.ofDays(3_650).toMillis());
            }
        }
    }

    private static Received receive(AMQP.BasicProperties sent) throws IOException {
        ByteArrayOutputStream wire = new ByteArrayOutputStream();
        new ValueWriter(new DataOutputStream(wire)).writeTable(sent.getHeaders());
        Map<String, Object> headers =
                new ValueReader(new DataInputStream(new ByteArrayInputStream(wire.toByteArray()))).readTable();
        return new Received(ENVELOPE, sent.builder().headers(headers).build());
    }

    /** Leaves out what AMQP cannot carry. */
    private static Map<String, Object> table(Map<?, ?> json) {
        Map<String, Object> table = new HashMap<>();
        json.forEach((name, value) -> {
            if (name.toString().getBytes(UTF_8).length < 256) {
                table.put(name.toString(), field(value));
            }
        });
        return table;
    }

    private static Object field(Object value) {
        if (value instanceof Map<?, ?> map) {
            return table(map);
        }
        if (value instanceof List<?> list) {
            return list.stream().map(RabbitMarksFuzz::field).toList();
        }
        if (value instanceof String text) {
            return LongStringHelper.asLongString(text);
        }
        return value instanceof BigInteger large ? (Object) large.longValue() : value;
    }
}
