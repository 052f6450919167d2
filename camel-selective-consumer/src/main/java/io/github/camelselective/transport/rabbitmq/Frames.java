package io.github.camelselective.transport.rabbitmq;

import com.rabbitmq.client.AMQP;
import io.github.camelselective.transport.Note;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * AMQP puts all of a message's headers into one frame. Any sender can fill that, and a copy that could not be sent
 * would hold its consumer for ever.
 */
final class Frames {
    /** Names the largest header that a copy has lost, in whole or in part. */
    static final String CUT = "selectiveCut";

    private static final int KEPT_CHARACTERS = 4_096;

    private Frames() {}

    /** A limit of 0 is none. */
    static boolean fit(AMQP.BasicProperties properties, int frameMax) throws IOException {
        return frameMax == 0 || size(properties) <= frameMax;
    }

    /** Cuts the largest headers until the rest fit. A long text keeps its beginning, and any other value goes. */
    static AMQP.BasicProperties cut(AMQP.BasicProperties properties, int frameMax) throws IOException {
        Map<String, Object> headers = new HashMap<>(Objects.requireNonNullElse(properties.getHeaders(), Map.of()));
        headers.remove(CUT);
        Map<String, Integer> sizes = new HashMap<>();
        for (Map.Entry<String, Object> header : headers.entrySet()) {
            sizes.put(header.getKey(), size(header.getKey(), header.getValue()));
        }
        List<Map.Entry<String, Integer>> largestFirst = new ArrayList<>(sizes.entrySet());
        largestFirst.sort(Comparator.comparing(Frames::goesLast).thenComparing(header -> -header.getValue()));
        headers.put(CUT, largestFirst.get(0).getKey());
        int excess = size(properties.builder().headers(headers).build()) - frameMax;
        for (Map.Entry<String, Integer> header : largestFirst) {
            if (excess <= 0) {
                break;
            }
            String name = header.getKey();
            excess -= header.getValue();
            if (RabbitView.plain(headers.remove(name)) instanceof String text && text.length() > KEPT_CHARACTERS) {
                String beginning = text.substring(0, KEPT_CHARACTERS);
                if (excess + size(name, beginning) <= 0) {
                    headers.put(name, beginning);
                    break;
                }
            }
        }
        return properties.builder().headers(headers).build();
    }

    /** Without its trail a message would go round for ever. Only what a sender wrote can make that large. */
    private static boolean goesLast(Map.Entry<String, Integer> header) {
        return header.getValue() <= KEPT_CHARACTERS
                && (header.getKey().equals(Received.TRAIL) || Note.NAMES.contains(header.getKey()));
    }

    private static int size(String name, @Nullable Object value) throws IOException {
        AMQP.BasicProperties.Builder bare = new AMQP.BasicProperties.Builder();
        return size(bare.headers(Collections.singletonMap(name, value)).build())
                - size(bare.headers(Map.of()).build());
    }

    private static int size(AMQP.BasicProperties properties) throws IOException {
        return properties.toFrame(0, 0).size();
    }
}
