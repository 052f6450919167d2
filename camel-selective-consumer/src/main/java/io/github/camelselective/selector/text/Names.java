package io.github.camelselective.selector.text;

import io.github.camelselective.selector.Internal;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What a name in SQL is made of, what separates words, and the words that cannot be names. */
@Internal
public final class Names {
    public static final String TAGS = "TAGS";
    public static final String BODY = "body";

    private static final int NEXT_LINE = 0x85;
    private static final List<String> RESERVED =
            List.of("AND", "OR", "NOT", "BETWEEN", "LIKE", "ESCAPE", "IN", "IS", "NULL", "TRUE", "FALSE");

    private Names() {}

    public static boolean isNamePart(int c) {
        return Character.isJavaIdentifierPart(c) && !Character.isIdentifierIgnorable(c);
    }

    /** White space between the words of a selector: every kind that Unicode has, as pasted text may hold any. */
    public static boolean isSpace(int c) {
        return Character.isWhitespace(c) || Character.isSpaceChar(c) || c == NEXT_LINE;
    }

    public static boolean isBlank(String text) {
        return text.chars().allMatch(Names::isSpace);
    }

    /** The reserved word that this spells in any case, in capitals, or null for an ordinary name. */
    public static @Nullable String reserved(String word) {
        for (String reserved : RESERVED) {
            if (Spelling.spells(word, 0, word.length(), reserved)) {
                return reserved;
            }
        }
        return null;
    }
}
