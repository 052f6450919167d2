package io.github.camelselective.selector.text;

import io.github.camelselective.selector.Internal;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What a name in SQL is made of, and the words that cannot be one. The parser and the printer must agree on both. */
@Internal
public final class Names {
    public static final String TAGS = "TAGS";
    public static final String BODY = "body";

    private static final List<String> RESERVED =
            List.of("AND", "OR", "NOT", "BETWEEN", "LIKE", "ESCAPE", "IN", "IS", "NULL", "TRUE", "FALSE");

    private Names() {}

    public static boolean isNamePart(int c) {
        return Character.isJavaIdentifierPart(c) && !Character.isIdentifierIgnorable(c);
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
