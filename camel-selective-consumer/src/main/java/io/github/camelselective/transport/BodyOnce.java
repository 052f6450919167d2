package io.github.camelselective.transport;

import io.github.camelselective.selector.Internal;
import io.github.camelselective.selector.MessageView;
import io.github.camelselective.selector.UnreadableMessageException;
import io.github.camelselective.selector.eval.JsonBody;
import io.github.camelselective.stamp.Payload;
import org.jspecify.annotations.Nullable;

/** A view that parses the body at most once, however many selectors ask. */
@Internal
public abstract class BodyOnce implements MessageView, Payload {
    private boolean read;
    private @Nullable Object fields;
    private @Nullable UnreadableMessageException unreadable;

    /** The body as a map, a list, text or bytes, leaving it readable for the route. */
    protected abstract @Nullable Object rawBody() throws Exception;

    /** A transport that decodes bodies overrides this. */
    @Override
    public @Nullable Object payload() throws Exception {
        return rawBody();
    }

    @Override
    public @Nullable Object body() {
        if (!read) {
            read = true;
            try {
                fields = JsonBody.read(rawBody());
            } catch (UnreadableMessageException e) {
                unreadable = e;
            } catch (Exception e) {
                unreadable = new UnreadableMessageException("The message's body cannot be read", e);
            }
        }
        if (unreadable != null) {
            throw unreadable;
        }
        return fields;
    }
}
