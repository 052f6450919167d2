package io.github.camelselective.selector.eval;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonLocation;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.StreamReadFeature;
import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import io.github.camelselective.selector.Internal;
import io.github.camelselective.selector.UnreadableMessageException;
import java.io.IOException;
import java.io.InputStream;
import java.io.PushbackInputStream;
import java.io.StringReader;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Turns a message's body into what {@code MessageView.body} gives. */
@Internal
public final class JsonBody {
    static final int MAX_DEPTH = 500;

    private static final String BYTE_ORDER_MARK = "\uFEFF";
    private static final int LONGER_THAN_A_MARK = 4;
    private static final JsonFactory JSON = JsonFactory.builder()
            .disable(JsonFactory.Feature.INTERN_FIELD_NAMES)
            .disable(StreamReadFeature.AUTO_CLOSE_SOURCE)
            .streamReadConstraints(StreamReadConstraints.builder()
                    .maxNestingDepth(MAX_DEPTH)
                    .maxStringLength(Integer.MAX_VALUE)
                    .build())
            .build();

    private JsonBody() {}

    /**
     * A {@code Map} or {@code List} as it is, and text or bytes parsed as JSON. Null for a null, empty or blank body.
     *
     * @throws UnreadableMessageException for anything else. It quotes nothing of the body and has no cause, because the
     *     parser's own messages do quote it.
     */
    public static @Nullable Object read(@Nullable Object body) {
        return read(body, BodyPaths.ALL);
    }

    /** As {@link #read(Object)}, but of JSON it keeps only the paths. A stream is read to its end, and left open. */
    static @Nullable Object read(@Nullable Object body, BodyPaths paths) {
        if (body == null || body instanceof Map || body instanceof List) {
            return body;
        }
        try (JsonParser parser = open(body)) {
            if (parser.nextToken() == null) {
                return null;
            }
            Object value = JsonFields.read(parser, paths);
            if (parser.nextToken() != null) {
                throw notJson(parser.currentTokenLocation());
            }
            return value;
        } catch (StreamConstraintsException e) {
            throw new UnreadableMessageException(
                    "The body's JSON is nested more than " + MAX_DEPTH + " deep, or has an overlong number or name.",
                    null);
        } catch (IOException e) {
            throw notJson(e instanceof JsonProcessingException located ? located.getLocation() : null);
        }
    }

    private static JsonParser open(Object body) throws IOException {
        if (body instanceof byte[] bytes) {
            // The parser skips a byte order mark only when something follows it.
            return Arrays.equals(bytes, BYTE_ORDER_MARK.getBytes(StandardCharsets.UTF_8))
                    ? JSON.createParser("")
                    : JSON.createParser(bytes);
        }
        if (body instanceof CharSequence characters) {
            String text = characters.toString();
            if (!text.startsWith(BYTE_ORDER_MARK)) {
                return JSON.createParser(text);
            }
            StringReader afterMark = new StringReader(text);
            afterMark.read();
            return JSON.createParser(afterMark);
        }
        if (body instanceof InputStream stream) {
            byte[] start = stream.readNBytes(LONGER_THAN_A_MARK);
            PushbackInputStream whole = new PushbackInputStream(stream, LONGER_THAN_A_MARK);
            whole.unread(start);
            return start.length < LONGER_THAN_A_MARK ? open(start) : JSON.createParser(whole);
        }
        throw new UnreadableMessageException(
                "The body is a " + body.getClass().getName() + ", which has no fields to read. Send JSON or a Map.",
                null);
    }

    private static UnreadableMessageException notJson(@Nullable JsonLocation at) {
        String place = at == null ? "" : " at line " + at.getLineNr() + ", column " + at.getColumnNr();
        return new UnreadableMessageException("The body is not valid JSON" + place + ".", null);
    }
}
