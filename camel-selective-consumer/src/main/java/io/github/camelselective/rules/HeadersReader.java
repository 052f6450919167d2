package io.github.camelselective.rules;

import io.github.camelselective.rules.HeaderPromise.ValueType;
import io.github.camelselective.selector.text.Printable;
import java.math.BigDecimal;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/** Reads the {@code headers:} section of a rule set. */
final class HeadersReader {
    static final List<String> KEYS = List.of("type", "values", "required");

    // No leading zero: 007 is a code, not seven.
    private static final Pattern INTEGER = Pattern.compile("-?(0|[1-9][0-9]{0,17})");
    private static final Pattern NUMBER = Pattern.compile("-?(0|[1-9][0-9]{0,17})(\\.[0-9]+)?");
    private static final Pattern BOOLEAN = Pattern.compile("true|false", Pattern.CASE_INSENSITIVE);
    private static final int MAX_NUMBER_LENGTH = 100;
    private static final int MAX_SCALE = 500;

    private HeadersReader() {}

    static Map<String, HeaderPromise> read(Node section, Place file) {
        if (!(section instanceof Node.Mapping headers)) {
            throw file.atLine(section.line())
                    .invalid(
                            "'headers' must map each header's name to a promise.",
                            "Write lines such as 'region: [TW, JP]' or 'amount: number' under it, or leave it out.");
        }
        Map<String, HeaderPromise> promises = new LinkedHashMap<>();
        for (Node.Entry header : headers.withoutRepeats(file).entries()) {
            String name = header.key();
            promises.put(name, promise(header.value(), "header " + Printable.quote(name), file));
        }
        return promises;
    }

    private static HeaderPromise promise(Node node, String header, Place file) {
        if (node instanceof Node.Scalar) {
            return new HeaderPromise(type(node, header, file), List.of(), false);
        }
        if (node instanceof Node.Sequence) {
            return listing(node, ValueType.ANY, false, header, file);
        }
        Node.Mapping longForm = node.asMapping(header, KEYS, file);
        Node typeNode = longForm.get("type");
        Node requiredNode = longForm.get("required");
        Node values = longForm.get("values");
        ValueType type = typeNode == null ? ValueType.ANY : type(typeNode, header, file);
        boolean required = requiredNode != null && requiredNode.asBoolean("'required'", file);
        return values == null
                ? new HeaderPromise(type, List.of(), required)
                : listing(values, type, required, header, file);
    }

    private static ValueType type(Node node, String header, Place file) {
        String name = node.asText("The type of " + header, file);
        return switch (name) {
            case "text" -> ValueType.TEXT;
            case "integer" -> ValueType.INTEGER;
            case "number" -> ValueType.NUMBER;
            case "boolean" -> ValueType.BOOLEAN;
            default ->
                throw file.atLine(node.line())
                        .invalid(
                                "Unknown type " + Printable.quote(name) + " for " + header + ".",
                                "Write text, integer, number or boolean, or list the values in brackets: [TW, JP].");
        };
    }

    private static HeaderPromise listing(Node node, ValueType declared, boolean required, String header, Place file) {
        if (!(node instanceof Node.Sequence list) || list.items().isEmpty()) {
            throw file.atLine(node.line())
                    .invalid("The values of " + header + " must be a list of one or more.", "Write them as [TW, JP].");
        }
        ValueType type = declared == ValueType.ANY ? typeOf(list.items()) : declared;
        List<Object> values = list.items().stream()
                .map(item -> value(item, type, "A value of " + header, file))
                .distinct()
                .toList();
        return new HeaderPromise(type, values, required);
    }

    private static ValueType typeOf(List<Node> items) {
        if (allSpell(INTEGER, items)) {
            return ValueType.INTEGER;
        }
        if (allSpell(NUMBER, items)) {
            return ValueType.NUMBER;
        }
        return allSpell(BOOLEAN, items) ? ValueType.BOOLEAN : ValueType.TEXT;
    }

    private static boolean allSpell(Pattern pattern, List<Node> items) {
        return items.stream()
                .allMatch(item -> item instanceof Node.Scalar scalar
                        && scalar.plain()
                        && pattern.matcher(scalar.text()).matches());
    }

    private static Object value(Node item, ValueType type, String what, Place file) {
        String text = item.asText(what, file);
        try {
            return switch (type) {
                case ANY, TEXT -> text;
                case BOOLEAN -> item.asBoolean(what, file);
                case INTEGER -> Long.valueOf(text);
                case NUMBER -> decimal(text);
            };
        } catch (NumberFormatException e) {
            throw file.atLine(item.line())
                    .invalid(
                            what + ", " + Printable.quote(text) + ", is not "
                                    + (type == ValueType.INTEGER ? "a 64-bit integer." : "a 64-bit number."),
                            "Correct it, or declare 'type: text'.");
        }
    }

    /** BigDecimal takes quadratic time over a long run of digits, and over the zeros that an exponent stands for. */
    private static BigDecimal decimal(String text) {
        if (text.length() > MAX_NUMBER_LENGTH) {
            throw new NumberFormatException("too many digits");
        }
        BigDecimal number = new BigDecimal(text);
        if (Math.abs((long) number.scale()) > MAX_SCALE || Double.isInfinite(number.doubleValue())) {
            throw new NumberFormatException("out of range");
        }
        return number;
    }
}
