package io.github.camelselective.transport.jms;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.camelselective.guard.ParkReason;
import io.github.camelselective.transport.Note;
import io.github.camelselective.transport.ParkedMessage;
import io.github.camelselective.transport.SelectiveConstants;
import jakarta.jms.JMSException;
import java.io.IOException;
import java.util.Map;
import org.apache.activemq.command.ActiveMQTextMessage;

/** Each line of the input is a property that someone has forged: {@code name=}, a letter for the type, and a value. */
final class JmsMarksFuzz {
    private JmsMarksFuzz() {}

    public static void fuzzerTestOneInput(byte[] input) throws JMSException, IOException {
        String text = new String(input, UTF_8);
        ActiveMQTextMessage message = new ActiveMQTextMessage();
        for (String line : text.split("\n", -1)) {
            int equals = line.indexOf('=');
            // The client takes a name that starts with JMS for one of the message's own fields.
            if (equals > 0 && equals + 1 < line.length() && !line.startsWith("JMS")) {
                message.setProperty(
                        line.substring(0, equals), value(line.charAt(equals + 1), line.substring(equals + 2)));
            }
        }
        assertThat(Marks.sweeps(message)).isNotNegative();
        String id = Marks.originalId(message);
        assertThat(id == null || id.startsWith("ID:")).isTrue();

        Original original = new Original(message);
        Map<String, Object> properties = original.properties(false);
        assertThat(properties.keySet().stream().filter(Marks::isMark).toList())
                .isSubsetOf(Marks.MESSAGE_ID, Marks.TIMESTAMP, Marks.REPLAY);
        assertThat(properties.get(Marks.TIMESTAMP)).isInstanceOf(Long.class);
        assertThat(new ParkedMessage("", "", properties, null).expiry()).isNotNegative();

        String exception = Note.describe(new IllegalStateException(text));
        assertThat(exception).hasLineCount(1);
        Note.of(ParkReason.UNCLAIMED, "why", "orders", 0).writeTo(properties);
        assertThat(properties)
                .containsEntry(SelectiveConstants.ORIGIN, "orders")
                .doesNotContainKeys(SelectiveConstants.RULE, SelectiveConstants.EXCEPTION, SelectiveConstants.EXPIRY);

        original.unmark();
        assertThat(Original.propertiesOf(message).keySet()).noneMatch(Marks::isMark);
    }

    private static Object value(char type, String text) {
        try {
            return switch (type) {
                case 'l' -> Long.valueOf(text);
                case 'i' -> Integer.valueOf(text);
                case 's' -> Short.valueOf(text);
                case 'd' -> Double.valueOf(text);
                case 'b' -> Boolean.valueOf(text);
                case 'n' -> null;
                default -> text;
            };
        } catch (NumberFormatException notANumber) {
            return text;
        }
    }
}
