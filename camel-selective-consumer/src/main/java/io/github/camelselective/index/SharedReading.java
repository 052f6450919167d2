package io.github.camelselective.index;

import io.github.camelselective.selector.MessageView;
import io.github.camelselective.selector.UnreadableMessageException;
import io.github.camelselective.selector.eval.BodyPaths;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Lets several segments read one message, each header and the body still only once. */
final class SharedReading implements MessageView {
    private record Read(@Nullable Object value, @Nullable UnreadableMessageException failure) {
        static Read of(Supplier<@Nullable Object> part) {
            try {
                return new Read(part.get(), null);
            } catch (UnreadableMessageException e) {
                return new Read(null, e);
            }
        }

        @Nullable
        Object get() {
            if (failure != null) {
                throw failure;
            }
            return value;
        }
    }

    private final MessageView message;
    private final Supplier<BodyPaths> paths;
    private final Map<String, Read> headers = new HashMap<>();
    private @Nullable Read body;

    SharedReading(MessageView message, Supplier<BodyPaths> paths) {
        this.paths = paths;
        this.message = message;
    }

    @Override
    public @Nullable Object header(String name) {
        return headers.computeIfAbsent(name, key -> Read.of(() -> message.header(key)))
                .get();
    }

    @Override
    public @Nullable Object body() {
        if (body == null) {
            body = Read.of(() -> message.body(paths.get()));
        }
        return body.get();
    }
}
