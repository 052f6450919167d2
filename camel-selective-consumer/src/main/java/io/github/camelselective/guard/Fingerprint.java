package io.github.camelselective.guard;

import io.github.camelselective.selector.Internal;
import io.github.camelselective.selector.Selector;
import java.nio.charset.StandardCharsets;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;

/** Names a selector on a queue, the same way in every replica. Messages store it, so its recipe is versioned. */
@Internal
public final class Fingerprint {
    private Fingerprint() {}

    /** {@code v1} and the hash of the inputs, in hexadecimal. */
    public static String of(String queue, Selector selector, String tagHeader) {
        List<String> parts = List.of(queue, selector.toString(), tagHeader, String.valueOf(selector.strictTypes()));
        return "v1" + HexFormat.of().formatHex(hash(parts));
    }

    /** 64 bits of SHA-256 over the length-prefixed parts. */
    public static byte[] hash(List<String> parts) {
        StringBuilder input = new StringBuilder();
        for (String part : parts) {
            input.append(part.length()).append(':').append(part);
        }
        try {
            return Arrays.copyOf(
                    MessageDigest.getInstance("SHA-256").digest(input.toString().getBytes(StandardCharsets.UTF_8)),
                    Long.BYTES);
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException("Every JVM has SHA-256", e);
        }
    }
}
