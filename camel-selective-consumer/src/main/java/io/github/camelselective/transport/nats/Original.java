package io.github.camelselective.transport.nats;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.nats.client.Message;
import io.nats.client.impl.Headers;
import org.jspecify.annotations.Nullable;

/**
 * A message as it first arrived. Nothing changes its headers or its body.
 *
 * @param headers with each line that the client cannot read still wrapped by {@link LenientPort}
 */
@SuppressWarnings("ArrayRecordComponent")
record Original(String subject, Headers headers, byte[] body) {
    private static final Headers NO_HEADERS = new Headers(null, true);

    static Original of(Message message) {
        return of(subjectOf(message), message.getHeaders(), message.getData());
    }

    static Original of(String subject, @Nullable Headers headers, byte @Nullable [] body) {
        return new Original(subject, headers == null ? NO_HEADERS : headers, body == null ? new byte[0] : body);
    }

    /** Unless told of UTF-8, the client makes a character of each byte. */
    static String subjectOf(Message message) {
        String subject = message.getSubject();
        if (message.getConnection().getOptions().supportUTF8Subjects()) {
            return subject;
        }
        byte[] bytes = new byte[subject.length()];
        for (int i = 0; i < bytes.length; i++) {
            bytes[i] = (byte) subject.charAt(i);
        }
        return new String(bytes, UTF_8);
    }
}
