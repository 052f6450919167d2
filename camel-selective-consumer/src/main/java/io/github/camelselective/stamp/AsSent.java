package io.github.camelselective.stamp;

import io.github.camelselective.selector.MessageView;
import io.github.camelselective.selector.eval.BodyPaths;
import io.github.camelselective.selector.eval.ParsedBody;
import org.jspecify.annotations.Nullable;

/**
 * A message whose fields are parsed from the very payload that is sealed. Its own view may remember the fields of a
 * body that has since changed in place, and a stamp of those would cause a miss.
 */
final class AsSent implements MessageView, Payload {
    private final MessageView message;
    private final @Nullable Object payload;
    private @Nullable ParsedBody parsed;

    private AsSent(MessageView message, @Nullable Object payload) {
        this.message = message;
        this.payload = payload;
    }

    /** Null when the message has no payload to give. */
    static @Nullable AsSent of(MessageView message) {
        try {
            return message instanceof Payload body ? new AsSent(message, body.payload()) : null;
        } catch (Exception unreadable) {
            return null;
        }
    }

    @Override
    public @Nullable Object header(String name) {
        return message.header(name);
    }

    @Override
    public @Nullable Object payload() {
        return payload;
    }

    @Override
    public @Nullable Object body() {
        return body(BodyPaths.ALL);
    }

    @Override
    public @Nullable Object body(BodyPaths paths) {
        parsed = ParsedBody.of(this::payload, paths, parsed);
        return parsed.fields();
    }
}
