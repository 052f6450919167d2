package io.github.camelselective.stamp;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.camelselective.rules.Rule;
import io.github.camelselective.rules.RuleSet;
import io.github.camelselective.selector.MessageView;
import io.github.camelselective.selector.Selector;
import io.github.camelselective.selector.UnreadableMessageException;
import io.github.camelselective.selector.eval.JsonBody;
import io.github.camelselective.transport.BodyOnce;
import java.math.BigDecimal;
import java.util.Arrays;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/**
 * The input is any text for a stamp, headers as a JSON object, and a body, with a NUL between them. The message gets
 * that stamp, its own, and its own with damage, and arrives with the types that brokers give it.
 */
final class StampsFuzz {
    private static final List<String> SQL = List.of(
            "amount > 100",
            "amount NOT IN (0, 7)",
            "store = '42' OR store = 42.5",
            "vip",
            "note IS NULL",
            "UPPER(region) LIKE 'T%' AND store <> region",
            "body.customer.tier = 'gold'",
            "body.items[0].weight * 2 > 30 OR vip = FALSE",
            "body.customer IS NULL");
    private static final RuleSet RULES = RuleSet.of(IntStream.range(0, SQL.size())
            .mapToObj(i -> new Rule("r" + i, Selector.parse(SQL.get(i))))
            .toList());
    private static final Stamps STAMPS = new Stamps(RULES);
    private static final Function<MessageView, Optional<String>> WRITER = STAMPS.writer();
    private static final List<Predicate<MessageView>> TESTS =
            RULES.rules().stream().map(STAMPS::rulesOut).toList();
    private static final List<Function<Object, Object>> ON_THE_WAY = List.of(
            value -> value,
            String::valueOf,
            value -> String.valueOf(value).getBytes(UTF_8),
            value -> value instanceof Number number ? (Object) number.floatValue() : value,
            value -> value instanceof Integer number ? BigDecimal.valueOf(number) : null);

    private StampsFuzz() {}

    public static void fuzzerTestOneInput(byte[] input) {
        String[] parts = Arrays.copyOf(new String(input, UTF_8).split("\0", 3), 3);
        Map<String, Object> headers = headers(parts[1]);
        String body = parts[2];
        String own = WRITER.apply(new Message(headers, body, null)).orElseThrow();
        int rest = own.lastIndexOf('.') + 1;
        byte[] damaged = Base64.getUrlDecoder().decode(own.substring(rest));
        for (int i = 0; i < Math.min(parts[0].length(), damaged.length); i++) {
            damaged[i] ^= (byte) parts[0].charAt(i);
        }
        String prefix = own.substring(0, rest);
        String changed = prefix + Base64.getUrlEncoder().withoutPadding().encodeToString(damaged);
        for (Object stamp : List.of(input, parts[0], prefix + parts[0], changed)) {
            Message message = new Message(headers, body, stamp);
            if (TESTS.stream().anyMatch(test -> test.test(message))) {
                assertThat(Base64.getUrlDecoder().decode(stamp.toString().substring(rest)))
                        .as("a stamp that is trusted")
                        .isEqualTo(Base64.getUrlDecoder().decode(own.substring(rest)));
            }
        }
        for (Function<Object, Object> change : ON_THE_WAY) {
            Map<String, Object> received = new HashMap<>(headers);
            received.replaceAll((name, value) -> change.apply(value));
            missesNothing(new Message(received, body, own));
        }
        missesNothing(new Message(headers, body == null ? null : body.getBytes(UTF_8), own));
        missesNothing(new Message(headers, parts[0], own));
    }

    private static void missesNothing(Message message) {
        for (int position = 0; position < TESTS.size(); position++) {
            if (TESTS.get(position).test(message)) {
                assertThat(RULES.rules().get(position).selector().matches(message))
                        .as(SQL.get(position))
                        .isFalse();
            }
        }
    }

    private static Map<String, Object> headers(String json) {
        Map<String, Object> headers = new HashMap<>();
        try {
            if (JsonBody.read(json) instanceof Map<?, ?> fields) {
                // Text with half a surrogate pair gets no stamp.
                fields.forEach((name, value) -> headers.put(
                        name.toString(),
                        value instanceof String text ? new String(text.getBytes(UTF_8), UTF_8) : value));
            }
            return headers;
        } catch (UnreadableMessageException notJson) {
            return headers;
        }
    }

    private static final class Message extends BodyOnce {
        private final Map<String, Object> headers;
        private final Object content;
        private final Object stamp;

        Message(Map<String, Object> headers, Object content, Object stamp) {
            this.headers = headers;
            this.content = content;
            this.stamp = stamp;
        }

        @Override
        public Object header(String name) {
            return name.equals(Stamps.HEADER) ? stamp : headers.get(name);
        }

        @Override
        protected Object rawBody() {
            return content;
        }
    }
}
