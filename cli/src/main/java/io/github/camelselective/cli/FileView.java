package io.github.camelselective.cli;

import io.github.camelselective.selector.JsonBody;
import io.github.camelselective.selector.MessageView;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A message of a file as a consumer would get it from a broker, where the case of a name matters. */
final class FileView implements MessageView {
    private final Map<String, Object> headers;
    private final @Nullable String text;
    private @Nullable Object body;

    FileView(MessageFile.Message message) {
        this.headers = new LinkedHashMap<>(message.headers());
        this.text = message.body();
    }

    Set<String> headerNames() {
        return headers.keySet();
    }

    @Override
    public @Nullable Object header(String name) {
        return headers.get(name);
    }

    @Override
    public @Nullable Object body() {
        if (body == null) {
            body = JsonBody.read(text);
        }
        return body;
    }
}
