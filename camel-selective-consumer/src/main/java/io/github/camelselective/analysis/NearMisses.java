package io.github.camelselective.analysis;

import io.github.camelselective.selector.MessageView;
import io.github.camelselective.selector.eval.Values;
import io.github.camelselective.selector.text.Printable;
import io.github.camelselective.selector.tree.Comparison;
import io.github.camelselective.selector.tree.Condition;
import io.github.camelselective.selector.tree.LikePattern;
import io.github.camelselective.selector.tree.Operand;
import java.text.Normalizer;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Spots the slips that keep a message from a condition which its sender meant it to meet. */
final class NearMisses {
    private static final int MAX_NAME = 60;
    /** In shorter names one other letter makes another word. */
    private static final int SHORTEST_WITH_TYPO = 4;

    private NearMisses() {}

    static @Nullable Object read(Operand input, MessageView message) {
        return input instanceof Operand.Header header
                ? message.header(header.name())
                : field(message.body(), ((Operand.BodyField) input).steps());
    }

    /** For a missing header or body field, one that the message has under a similar name. */
    static @Nullable String ofName(Operand input, MessageView message, Collection<String> headerNames) {
        if (input instanceof Operand.Header header) {
            return similar(header.name(), headerNames, "header");
        }
        List<Object> steps = ((Operand.BodyField) input).steps();
        for (int i = 0; i < steps.size(); i++) {
            if (field(message.body(), steps.subList(0, i)) instanceof Map<?, ?> fields
                    && steps.get(i) instanceof String name
                    && !fields.containsKey(name)) {
                return similar(name, fields.keySet(), "field");
            }
        }
        return null;
    }

    /** For a value that fails the test, the small change that would make it pass. */
    static @Nullable String ofValue(Proposition proposition, Object value, boolean strict) {
        if (proposition.inputs().size() != 1 || proposition.isTwoSided() || !isFalseFor(proposition, value)) {
            return null;
        }
        String text = Values.text(value);
        if (text == null) {
            boolean scalar = value instanceof Number || value instanceof Boolean;
            return scalar && isTrueFor(proposition, value.toString()) ? "the rule has it in quotes, as text" : null;
        }
        Object spelled = Objects.requireNonNullElse(
                Values.number(text, false), Objects.requireNonNullElse(Values.bool(text, false), (Object) text));
        if (strict && isTrueFor(proposition, spelled)) {
            return "it is text, and strictTypes is on";
        }
        if (proposition.test() instanceof Condition.Compare compare && compare.operator() != Comparison.EQ) {
            return null;
        }
        String trimmed = trim(text);
        String spaces = text.startsWith(trimmed) ? "a trailing space" : "a leading space";
        if (trimmed.length() < text.length() && isTrueFor(proposition, trimmed)) {
            return spaces;
        }
        if (Stream.of(Normalizer.Form.NFKC, Normalizer.Form.NFD)
                .anyMatch(form -> isTrueFor(proposition, Normalizer.normalize(text, form)))) {
            return "the same letters in another Unicode form";
        }
        if (differsInCase(proposition, text)) {
            return "another letter case";
        }
        return differsInCase(proposition, trimmed) ? "another letter case and " + spaces : null;
    }

    private static boolean isTrueFor(Proposition proposition, Object value) {
        return Boolean.TRUE.equals(proposition.truth(name -> value));
    }

    private static boolean isFalseFor(Proposition proposition, Object value) {
        return Boolean.FALSE.equals(proposition.truth(name -> value));
    }

    private static boolean differsInCase(Proposition proposition, String text) {
        if (proposition.test() instanceof Condition.Like like) {
            List<LikePattern.Part> parts = like.pattern().parts().stream()
                    .map(part -> part instanceof LikePattern.Literal literal
                            ? new LikePattern.Literal(literal.text().toLowerCase(Locale.ROOT))
                            : part)
                    .toList();
            return LikePattern.of(parts).matches(text.toLowerCase(Locale.ROOT));
        }
        return proposition.others().stream()
                .anyMatch(other ->
                        other instanceof Operand.Text wanted && wanted.value().equalsIgnoreCase(text));
    }

    private static String trim(String text) {
        int start = 0;
        int end = text.length();
        while (end > start && isBlank(text.charAt(end - 1))) {
            end--;
        }
        while (start < end && isBlank(text.charAt(start))) {
            start++;
        }
        return text.substring(start, end);
    }

    private static boolean isBlank(char c) {
        return c == ' ' || Printable.isHidden(c);
    }

    private static @Nullable String similar(String wanted, Collection<?> names, String what) {
        String plain = plain(wanted);
        for (Object name : names) {
            String other = plain(String.valueOf(name));
            if (!wanted.equals(name)
                    && !plain.isEmpty()
                    && (other.equals(plain) || other.equals("x" + plain) || isTypo(plain, other))) {
                return "the message has the " + what + " '" + Printable.line(String.valueOf(name), MAX_NAME) + "'";
            }
        }
        return null;
    }

    private static String plain(String name) {
        StringBuilder letters = new StringBuilder();
        for (int i = 0; i < name.length(); i++) {
            if (Character.isLetterOrDigit(name.charAt(i))) {
                letters.append(Character.toLowerCase(name.charAt(i)));
            }
        }
        return letters.toString();
    }

    /** One letter added, dropped or changed, or two swapped. */
    private static boolean isTypo(String a, String b) {
        if (Math.max(a.length(), b.length()) < SHORTEST_WITH_TYPO || Math.abs(a.length() - b.length()) > 1) {
            return false;
        }
        int start = 0;
        while (start < Math.min(a.length(), b.length()) && a.charAt(start) == b.charAt(start)) {
            start++;
        }
        int endA = a.length();
        int endB = b.length();
        while (Math.min(endA, endB) > start && a.charAt(endA - 1) == b.charAt(endB - 1)) {
            endA--;
            endB--;
        }
        boolean swapped = endA == endB
                && endA - start == 2
                && a.charAt(start) == b.charAt(start + 1)
                && a.charAt(start + 1) == b.charAt(start);
        return swapped || Math.max(endA, endB) - start <= 1;
    }

    private static @Nullable Object field(@Nullable Object body, List<Object> steps) {
        Object value = body;
        for (Object step : steps) {
            if (value instanceof List<?> items) {
                value = step instanceof Integer index && index < items.size() ? items.get(index) : null;
            } else {
                value = value instanceof Map<?, ?> fields && step instanceof String ? fields.get(step) : null;
            }
        }
        return value;
    }
}
