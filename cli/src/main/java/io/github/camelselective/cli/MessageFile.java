package io.github.camelselective.cli;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.StreamReadFeature;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.cfg.JsonNodeFeature;
import com.fasterxml.jackson.databind.json.JsonMapper;
import io.github.camelselective.selector.text.Printable;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A JSON Lines file of messages, read one line at a time. */
final class MessageFile {
    private static final String SHAPE = "Write each message on one line, as {\"headers\": {...}, \"body\": ...}.";
    private static final int MAX_NAME = 80;
    private static final int MAX_CAUSE = 250;

    /** The end of a message of the JSON library that names its own settings, or a place in the line again. */
    private static final Pattern FOR_PROGRAMMERS = Pattern.compile(
            "(?s)( \\((start marker|for \\w+ starting) at |: enable `| \\((consider enabling|not recognized as one) ).*");

    // Decimals in a body are passed on with every digit.
    private static final JsonMapper JSON = JsonMapper.builder()
            .enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
            .enable(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS)
            .disable(JsonNodeFeature.STRIP_TRAILING_BIGDECIMAL_ZEROES)
            .build();

    /** The body is the text of a JSON string, or any other JSON value written out. */
    record Message(
            long line,
            Map<String, Object> headers,
            @Nullable String body) {}

    private final Path file;

    MessageFile(Path file) {
        this.file = file;
    }

    /** Reads to the end, so that a mistake on any line is found, and returns the number of messages. */
    long validate() {
        AtomicLong count = new AtomicLong();
        forEach(message -> count.incrementAndGet());
        if (count.get() == 0) {
            throw new InputException(file + " holds no messages. " + SHAPE);
        }
        return count.get();
    }

    void forEach(Consumer<Message> action) {
        InputFiles.forEachLine(file, (text, line) -> {
            if (!text.isBlank()) {
                action.accept(message(json(text, line), line));
            }
        });
    }

    InputException mistake(long line, String causeAndRemedy) {
        return InputFiles.mistake(file, line, causeAndRemedy);
    }

    private static String quote(String name) {
        return "\"" + Printable.line(name, MAX_NAME) + "\"";
    }

    private JsonNode json(String text, long line) {
        try (JsonParser parser = JSON.createParser(text)) {
            JsonNode value = JSON.readTree(parser);
            if (parser.nextToken() != null) {
                throw mistake(line, "More follows the first JSON value. " + SHAPE);
            }
            return value;
        } catch (JsonProcessingException e) {
            String column = e.getLocation() == null
                    ? ""
                    : " at column " + e.getLocation().getColumnNr();
            String cause = FOR_PROGRAMMERS.matcher(e.getOriginalMessage()).replaceFirst("");
            throw mistake(line, "Not valid JSON" + column + ": " + Printable.line(cause, MAX_CAUSE) + ".\n" + SHAPE);
        } catch (NumberFormatException e) {
            throw mistake(
                    line,
                    Printable.line(String.valueOf(e.getMessage()), MAX_CAUSE)
                            + ". Put it in quotes to send it as text.");
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private Message message(JsonNode json, long line) {
        if (!json.isObject()) {
            throw mistake(line, "This is not a JSON object. " + SHAPE);
        }
        for (Map.Entry<String, JsonNode> field : json.properties()) {
            if (!field.getKey().equals("headers") && !field.getKey().equals("body")) {
                throw mistake(line, "Unknown key " + quote(field.getKey()) + ". " + SHAPE);
            }
        }
        if (json.hasNonNull("headers") && !json.get("headers").isObject()) {
            throw mistake(line, "\"headers\" is not a JSON object. " + SHAPE);
        }
        JsonNode body = json.path("body");
        return new Message(
                line,
                headers(json.path("headers"), line),
                !json.hasNonNull("body") ? null : body.isTextual() ? body.textValue() : body.toString());
    }

    private Map<String, Object> headers(JsonNode json, long line) {
        Map<String, Object> headers = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        for (Map.Entry<String, JsonNode> header : json.properties()) {
            String name = header.getKey();
            if (name.isBlank()) {
                throw mistake(line, "A header's name is blank. Name it, or remove it.");
            }
            if (!header.getValue().isNull() && headers.put(name, value(name, header.getValue(), line)) != null) {
                throw mistake(
                        line,
                        "Header " + quote(name) + " differs from another only in letter case, "
                                + "and Camel would send just one. Rename or remove it.");
            }
        }
        return headers;
    }

    private Object value(String name, JsonNode value, long line) {
        if (value.isTextual()) {
            return value.textValue();
        }
        if (value.isBoolean()) {
            return value.booleanValue();
        }
        if (value.isInt() || value.isLong()) {
            return value.numberValue();
        }
        // camel-jms would send a BigDecimal as text.
        if (value.isFloatingPointNumber() && Double.isFinite(value.doubleValue())) {
            return value.doubleValue();
        }
        throw mistake(
                line,
                "Header " + quote(name) + " "
                        + (value.isNumber()
                                ? "does not fit a 64-bit number. Put it in quotes to send it as text."
                                : "is a list or an object. Make it text, a number or a boolean, or move it to the body."));
    }
}
