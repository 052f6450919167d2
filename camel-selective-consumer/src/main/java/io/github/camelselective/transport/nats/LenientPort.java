package io.github.camelselective.transport.nats;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.github.camelselective.selector.Internal;
import io.nats.client.impl.Headers;
import io.nats.client.impl.SocketDataPortWithWriteTimeout;
import io.nats.client.support.IncomingHeadersProcessor;
import java.io.BufferedInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The client's socket, which wraps each header line that the client cannot parse in one that it can.
 *
 * <p>jnats stops reading, in silence, at a header that is not ASCII. JetStream would deliver that message for ever. The
 * class is public because jnats creates it by name.
 */
@Internal
public final class LenientPort extends SocketDataPortWithWriteTimeout {
    private static final String RAW = "selectiveRawHeader";
    private static final Pattern READABLE = Pattern.compile("[!-9;-~]+:[\\p{ASCII}&&[^\\r\\n]]*");
    private static final Pattern HEX = Pattern.compile("\\p{XDigit}+");

    private @Nullable InputStream unbuffered;
    private InputStream buffered = InputStream.nullInputStream();
    private ByteBuffer head = ByteBuffer.allocate(0);
    private int bodyLeft;

    /** A message's headers, with the wrapped lines read as UTF-8. */
    static Map<String, List<String>> unwrap(Headers received) {
        Map<String, List<String>> headers = new HashMap<>();
        received.forEach((name, values) -> headers.put(name, new ArrayList<>(values)));
        List<String> wrapped = headers.remove(RAW);
        for (String hex : wrapped == null ? List.<String>of() : wrapped) {
            if (hex.length() % 2 == 0 && HEX.matcher(hex).matches()) {
                String[] line = new String(HexFormat.of().parseHex(hex), UTF_8).split(":", 2);
                if (line.length == 2) {
                    headers.computeIfAbsent(line[0].trim(), name -> new ArrayList<>())
                            .add(line[1].trim());
                }
            }
        }
        return headers;
    }

    @Override
    public int read(byte[] into, int offset, int most) throws IOException {
        if (!in.equals(unbuffered)) {
            // TLS replaces the stream after the server's first line.
            unbuffered = in;
            buffered = new BufferedInputStream(in, 1 << 16);
        }
        if (!head.hasRemaining() && bodyLeft > 0) {
            int count = buffered.read(into, offset, Math.min(most, bodyLeft));
            bodyLeft -= Math.max(0, count);
            return count;
        }
        if (!head.hasRemaining()) {
            head = ByteBuffer.wrap(nextHead().getBytes(ISO_8859_1));
        }
        int count = Math.min(most, head.remaining());
        head.get(into, offset, count);
        return count;
    }

    /** The next protocol line, and the headers if it announces any. Each byte is a character. */
    private String nextHead() throws IOException {
        StringBuilder text = new StringBuilder();
        for (int next = 0; next != '\n'; text.append((char) next)) {
            next = buffered.read();
            if (next < 0) {
                throw new EOFException("The server closed the connection");
            }
        }
        String line = text.toString();
        if (!line.startsWith("MSG ") && !line.startsWith("HMSG ")) {
            return line;
        }
        String[] words = line.trim().split(" ", -1);
        int headerBytes = line.startsWith("H") ? Integer.parseInt(words[words.length - 2]) : 0;
        int bodyBytes = Integer.parseInt(words[words.length - 1]) - headerBytes;
        bodyLeft = bodyBytes + "\r\n".length();
        byte[] block = buffered.readNBytes(headerBytes);
        String headers = new String(block, ISO_8859_1);
        if (line.startsWith("M") || isReadable(block, bodyBytes == 0 && !line.contains(" $JS.ACK."))) {
            return line + headers;
        }
        StringBuilder safe = new StringBuilder("NATS/1.0\r\n");
        Arrays.stream(headers.split("\r\n")).skip(1).forEach(one -> safe.append(wrap(one) + "\r\n"));
        safe.append("\r\n");
        words[words.length - 2] = String.valueOf(safe.length());
        words[words.length - 1] = String.valueOf(safe.length() + bodyBytes);
        return String.join(" ", words) + "\r\n" + safe;
    }

    private static boolean isReadable(byte[] block, boolean mayHaveStatus) {
        try {
            // The client drops the body of a message that has a status, and cannot acknowledge it.
            return new IncomingHeadersProcessor(block).getStatus() == null || mayHaveStatus;
        } catch (RuntimeException e) {
            return false;
        }
    }

    private static String wrap(String line) {
        return READABLE.matcher(line).matches()
                ? line
                : RAW + ":" + HexFormat.of().formatHex(line.getBytes(ISO_8859_1));
    }
}
