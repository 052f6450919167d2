package io.github.camelselective.selector.parser;

import io.github.camelselective.selector.Internal;
import io.github.camelselective.selector.InvalidSelectorException;
import io.github.camelselective.selector.text.Excerpt;

/** The text of one option, {@code sql} or {@code tags}, which errors point into. */
@Internal
public record SelectorText(String option, String text) {
    static final int MAX_LENGTH = 1 << 20;

    /** Refuses text that is too long, or that would not survive being encoded as UTF-8. */
    public static SelectorText checked(String option, String text) {
        SelectorText source = new SelectorText(option, text);
        if (text.length() > MAX_LENGTH) {
            throw source.error(
                    0,
                    "The text has " + text.length() + " characters, and the limit is " + MAX_LENGTH
                            + " (1 MiB). Split it over several selectors.");
        }
        int at = 0;
        while (at < text.length()) {
            int c = text.codePointAt(at);
            if (c >= Character.MIN_SURROGATE && c <= Character.MAX_SURROGATE) {
                throw source.error(at, "This is half of a surrogate pair. Check how the text was cut or encoded.");
            }
            at += Character.charCount(c);
        }
        return source;
    }

    InvalidSelectorException error(int offset, String hint) {
        return InvalidSelectorException.at(option, Excerpt.at(text, offset), hint);
    }

    /** A piece of the text, fit to quote in a hint. */
    String quote(int start, int end) {
        return Excerpt.clip(text.substring(start, end));
    }
}
