package io.github.camelselective.analysis;

import io.github.camelselective.selector.Condition;
import io.github.camelselective.selector.Operand;
import io.github.camelselective.selector.Values;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Stream;

/** Values worth trying on conditions that cannot be decided. They can give a witness, and no proof rests on them. */
final class Guesses {
    private static final int MAX_JOINED = 16;

    private Guesses() {}

    static void numbers(List<Atom> atoms, boolean wholeOnly, List<Number> into) {
        if (atoms.isEmpty()) {
            return;
        }
        into.addAll(List.of(1L, -1L, 2L));
        for (Object literal : literals(atoms)) {
            if (literal instanceof Number number) {
                long whole = number.longValue();
                into.addAll(List.of(whole, whole + 1, whole - 1));
                if (!wholeOnly && number instanceof Double) {
                    into.add(number);
                }
            }
        }
        if (!wholeOnly) {
            into.add(0.5);
        }
        into.addAll(List.of(Long.MAX_VALUE, Long.MIN_VALUE));
    }

    static Set<String> texts(List<Atom> atoms) {
        List<String> named = new ArrayList<>();
        for (Object literal : literals(atoms)) {
            if (literal instanceof String text) {
                named.add(text);
            }
        }
        Set<String> texts = new LinkedHashSet<>(atoms.isEmpty() ? List.of() : List.of("a", "b", ""));
        for (String text : named) {
            texts.addAll(List.of(text, text.toLowerCase(Locale.ROOT), text.toUpperCase(Locale.ROOT), text + "0"));
        }
        List<String> few = named.subList(0, Math.min(MAX_JOINED, named.size()));
        few.forEach(first -> few.forEach(second -> texts.add(first + second)));
        return texts;
    }

    private static Set<Object> literals(List<Atom> atoms) {
        Set<Object> literals = new LinkedHashSet<>();
        for (Atom atom : atoms) {
            if (atom.test() instanceof Condition.Like like) {
                literals.add(PatternSamples.example(like.pattern()));
            }
            Stream.concat(atom.others().stream(), Stream.of(atom.subject()))
                    .flatMap(operand -> Terms.leaves(operand).stream())
                    .filter(Operand.Literal.class::isInstance)
                    .forEach(literal -> literals.add(Values.of((Operand.Literal) literal)));
        }
        return literals;
    }
}
