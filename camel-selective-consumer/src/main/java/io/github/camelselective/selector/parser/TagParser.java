package io.github.camelselective.selector.parser;

import io.github.camelselective.selector.Internal;
import io.github.camelselective.selector.text.Excerpt;
import io.github.camelselective.selector.text.Names;
import io.github.camelselective.selector.tree.Comparison;
import io.github.camelselective.selector.tree.Condition;
import io.github.camelselective.selector.tree.Operand;
import io.github.camelselective.selector.tree.Printer;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;

/** Parses a tag expression: {@code *}, or tags joined by {@code ||}. */
@Internal
public final class TagParser {
    private static final List<String> WRONG_SEPARATORS = List.of(",", "|", " OR ", " or ");
    private static final List<String> CONJUNCTIONS = List.of("&&", " AND ");
    private static final String QUOTES = "'\"‘“";

    private TagParser() {}

    public static Condition parse(SelectorText source, String tagHeader) {
        String text = withPlainSpaces(source.text());
        if (text.isBlank() || text.strip().equals("*")) {
            return Condition.TRUE;
        }
        Set<String> tags = new LinkedHashSet<>();
        int start = 0;
        for (String piece : text.split("\\|\\|", -1)) {
            String tag = piece.strip();
            int at = start + piece.indexOf(tag);
            check(source, tag, at);
            // A space inside a tag is part of it, and stays as typed.
            tags.add(source.text().substring(at, at + tag.length()));
            start += piece.length() + 2;
        }
        Operand header = new Operand.Header(tagHeader);
        List<Operand.Literal> items =
                tags.stream().<Operand.Literal>map(Operand.Text::new).toList();
        return items.size() == 1
                ? new Condition.Compare(header, Comparison.EQ, items.get(0))
                : new Condition.In(header, items);
    }

    private static String withPlainSpaces(String text) {
        StringBuilder plain = new StringBuilder(text.length());
        text.chars().forEach(c -> plain.append(Names.isSpace(c) ? ' ' : (char) c));
        return plain.toString();
    }

    private static void check(SelectorText source, String tag, int start) {
        if (tag.isEmpty()) {
            throw source.error(start, "A tag is missing. Write one on each side of ||.");
        }
        if (tag.equals("*")) {
            throw source.error(start, "* already selects every message. Write it alone, or leave it out.");
        }
        for (String separator : WRONG_SEPARATORS) {
            int at = tag.indexOf(separator);
            if (at >= 0) {
                String right = String.join(" || ", split(tag, separator));
                throw source.error(
                        start + tag.indexOf(separator.strip(), at),
                        "Tags are separated by ||. Write " + Excerpt.clip(right) + ".");
            }
        }
        for (String conjunction : CONJUNCTIONS) {
            if (tag.contains(conjunction)) {
                throw source.error(
                        start + tag.indexOf(conjunction),
                        "A message has one tag. To select any of several, separate them by ||.");
            }
        }
        if (tag.contains("*")) {
            throw source.error(
                    start + tag.indexOf('*'),
                    "Tags match exactly. For a pattern, use sql: TAGS LIKE "
                            + Printer.text(Excerpt.clip(tag.replace('*', '%'))) + ".");
        }
        if (QUOTES.indexOf(tag.charAt(0)) >= 0) {
            throw source.error(start, "Tags are written without quotes, as in paid || shipped.");
        }
    }

    private static List<String> split(String tag, String separator) {
        return Pattern.compile(separator, Pattern.LITERAL)
                .splitAsStream(tag)
                .map(String::strip)
                .filter(piece -> !piece.isEmpty())
                .toList();
    }
}
