package io.github.camelselective.rules;

import com.fasterxml.jackson.core.JsonFactory;
import io.github.camelselective.selector.Internal;
import java.io.IOException;
import java.io.InputStream;
import java.io.Reader;

/** Opens the YAML and JSON files that users write. */
@Internal
public final class TextFiles {
    /** What a decoder leaves for bytes of another encoding. A selector that held it would never match. */
    public static final char UNDECODABLE = '\uFFFD';

    /** Without its table of names, Jackson reads UTF-8 through a {@code Reader} too. */
    private static final JsonFactory DECODING = JsonFactory.builder()
            .disable(JsonFactory.Feature.CANONICALIZE_FIELD_NAMES)
            .build();

    private TextFiles() {}

    /** Decodes UTF-8, UTF-16 or UTF-32, with or without a byte-order mark. The YAML library's reader needs the mark. */
    public static Reader decode(InputStream bytes) throws IOException {
        return (Reader) DECODING.createParser(bytes).getInputSource();
    }
}
