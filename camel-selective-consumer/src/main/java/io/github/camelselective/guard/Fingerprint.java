package io.github.camelselective.guard;

import io.github.camelselective.selector.Selector;
import java.nio.charset.StandardCharsets;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;
import java.util.List;

/** Names a selector on a queue, the same way in every replica. Messages store it, so its recipe is versioned. */
public final class Fingerprint {
    private Fingerprint() {}

    /** {@code v1} and 64 bits of SHA-256 over the length-prefixed inputs, in hexadecimal. */
    public static String of(String queue, Selector selector, String tagHeader) {
        StringBuilder input = new StringBuilder();
        for (String part : List.of(queue, selector.toString(), tagHeader, String.valueOf(selector.strictTypes()))) {
            input.append(part.length()).append(':').append(part);
        }
        try {
            byte[] hash =
                    MessageDigest.getInstance("SHA-256").digest(input.toString().getBytes(StandardCharsets.UTF_8));
            return "v1" + HexFormat.of().formatHex(hash, 0, 8);
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException("Every JVM has SHA-256", e);
        }
    }
}
