package io.github.camelselective.transport.rocketmq;

import io.github.camelselective.transport.BodyOnce;
import io.github.camelselective.transport.Misses;
import java.util.Set;
import java.util.TreeSet;
import org.apache.rocketmq.common.message.MessageExt;
import org.jspecify.annotations.Nullable;

/** A message as a selector sees it. Its names are case-sensitive, and the tag header is the native tag. */
final class RocketView extends BodyOnce implements Misses.Described {
    private final MessageExt message;
    private final String tagHeader;

    RocketView(MessageExt message, String tagHeader) {
        this.message = message;
        this.tagHeader = tagHeader;
    }

    @Override
    public @Nullable Object header(String name) {
        return name.equals(tagHeader) ? message.getTags() : message.getProperty(name);
    }

    @Override
    protected @Nullable Object rawBody() {
        return message.getBody();
    }

    @Override
    public String id() {
        return message.getMsgId();
    }

    @Override
    public Set<String> headerNames() {
        Set<String> names = new TreeSet<>(message.getProperties().keySet());
        names.add(tagHeader);
        names.removeIf(name -> header(name) == null);
        return names;
    }
}
