package io.github.camelselective.component.uri;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * A URI split at its {@code ?} and {@code &}, with nothing decoded.
 *
 * @param base all that comes before the options
 */
record Query(String base, List<Map.Entry<String, String>> options) {
    private static final Pattern NEXT_OPTION = Pattern.compile("(?<!&)&\\s*+(?:[\\w.\\-\\[\\]{}?]++=|$)");

    static Query split(String uri, Predicate<String> isOurs) {
        int mark = uri.indexOf('?');
        if (mark < 0) {
            return new Query(joinLines(uri), List.of());
        }
        List<Map.Entry<String, String>> options = new ArrayList<>();
        for (int at = mark + 1; at < uri.length(); ) {
            int equals = at;
            while (equals < uri.length() && uri.charAt(equals) != '=' && uri.charAt(equals) != '&') {
                equals++;
            }
            String name = uri.substring(at, equals).strip();
            int end = equals;
            String value = "";
            if (uri.startsWith("=", equals)) {
                boolean sql = name.equalsIgnoreCase("sql") && isOurs.test(name);
                end = sql ? endOfSql(uri, equals + 1) : endOfValue(uri, equals + 1, isOurs.test(name));
                value = uri.substring(equals + 1, end);
                value = isOurs.test(name) ? value.strip() : joinLines(value);
            }
            if (!name.isEmpty()) {
                options.add(Map.entry(name, value));
            }
            at = end + 1;
        }
        return new Query(joinLines(uri.substring(0, mark)), options);
    }

    /** At the next option outside quotes and comments. A stray {@code &&} stays, for the parser to explain. */
    private static int endOfSql(String uri, int start) {
        Matcher next = NEXT_OPTION.matcher(uri).useTransparentBounds(true);
        for (int at = start; at < uri.length(); at++) {
            char c = uri.charAt(at);
            if (c == '&' && next.region(at, uri.length()).lookingAt()) {
                return at;
            }
            boolean comment = uri.startsWith("/*", at);
            if (comment || c == '\'' || c == '"') {
                int close = comment ? uri.indexOf("*/", at + 2) : uri.indexOf(c, at + 1);
                if (close < 0) {
                    // The parser will quote this text in its error, so the options behind it, secrets too, stay out.
                    return next.find(at) ? next.start() : uri.length();
                }
                at = comment ? close + 1 : close;
            }
        }
        return uri.length();
    }

    private static int endOfValue(String uri, int start, boolean ours) {
        if (uri.startsWith("RAW(", start) || uri.startsWith("RAW{", start)) {
            String closing = uri.startsWith("RAW(", start) ? "\\)" : "\\}";
            Matcher close = Pattern.compile(closing + "\\s*+(?=&|$)").matcher(uri);
            return close.find(start) ? close.end() : uri.length();
        }
        if (ours) {
            Matcher next = NEXT_OPTION.matcher(uri);
            return next.find(start) ? next.start() : uri.length();
        }
        int ampersand = uri.indexOf('&', start);
        return ampersand < 0 ? uri.length() : ampersand;
    }

    /** A value on one line keeps its spaces: a durable subscription's selector has to arrive byte for byte. */
    private static String joinLines(String text) {
        if (text.indexOf('\n') < 0 && text.indexOf('\r') < 0) {
            return text;
        }
        return text.lines().map(String::strip).collect(Collectors.joining());
    }
}
