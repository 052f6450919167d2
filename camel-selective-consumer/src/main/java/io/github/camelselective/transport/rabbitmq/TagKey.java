package io.github.camelselective.transport.rabbitmq;

import io.github.camelselective.transport.SetupException;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The option {@code tagRoutingKey}: a topic key in which one word is the tag. */
final class TagKey {
    private static final String TAG = "{tag}";

    private final List<String> words;

    /** From the left, or when negative from the right. */
    private final int position;

    TagKey(String pattern) {
        this.words = List.of(pattern.split("\\.", -1));
        int at = words.indexOf(TAG);
        boolean fromRight = at >= 0 && words.subList(0, at).contains("#");
        if (at < 0
                || at != words.lastIndexOf(TAG)
                || (fromRight && words.subList(at, words.size()).contains("#"))) {
            throw new SetupException(
                    "tagRoutingKey does not say which word of the routing key is the tag.",
                    "Write {tag} once, as a whole word, with # on one side of it at most: orders.{tag}.#");
        }
        this.position = fromRight ? at - words.size() : at;
    }

    /** Whether a tag can be bound as itself. A dot would split it, and the others are wildcards. */
    static boolean isWord(String tag) {
        return !tag.isEmpty() && !tag.contains(".") && !tag.equals("*") && !tag.equals("#") && tag.length() <= 50;
    }

    /** The binding key for a {@link #isWord word}, or for {@code *}. */
    String keyFor(String tag) {
        return words.stream().map(word -> word.equals(TAG) ? tag : word).collect(Collectors.joining("."));
    }

    @Nullable
    String tagOf(String routingKey) {
        String[] parts = routingKey.split("\\.", -1);
        int at = position < 0 ? parts.length + position : position;
        return at >= 0 && at < parts.length ? parts[at] : null;
    }
}
