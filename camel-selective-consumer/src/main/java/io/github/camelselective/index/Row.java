package io.github.camelselective.index;

import io.github.camelselective.selector.LikePattern;
import io.github.camelselective.selector.Values;
import java.util.List;

/**
 * One way for a selector to be true: all of the atoms and all of the patterns hold.
 *
 * @param atoms one for each axis at most
 * @param exact false when something was left out, so that the row only says that the selector may be true
 */
record Row(List<Atom> atoms, List<Like> patterns, boolean exact) {
    static final Row ALWAYS = new Row(List.of(), List.of(), true);
    static final Row MAYBE = new Row(List.of(), List.of(), false);

    /** The message lies in one of these cells. */
    record Atom(int axis, Cells cells) {}

    /** A {@code LIKE} that no axis decides. A missing value, or one that is not text, does not match the pattern. */
    record Like(int slot, LikePattern pattern, boolean wanted) {
        boolean holds(Reading reading) {
            String text = Values.text(reading.value(slot));
            return (text != null && pattern.matches(text)) == wanted;
        }
    }

    static Row of(int axis, Cells cells, boolean exact) {
        return new Row(List.of(new Atom(axis, cells)), List.of(), exact);
    }

    boolean isOneAtom() {
        return exact && atoms.size() == 1 && patterns.isEmpty();
    }
}
