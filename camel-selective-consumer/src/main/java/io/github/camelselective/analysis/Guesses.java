package io.github.camelselective.analysis;

import io.github.camelselective.selector.eval.Values;
import io.github.camelselective.selector.tree.Condition;
import io.github.camelselective.selector.tree.Operand;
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

    static void numbers(List<Proposition> propositions, boolean wholeOnly, List<Number> into) {
        if (propositions.isEmpty()) {
            return;
        }
        into.addAll(List.of(1L, -1L, 2L));
        for (Object literal : literals(propositions)) {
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

    static Set<String> texts(List<Proposition> propositions) {
        List<String> named = new ArrayList<>();
        for (Object literal : literals(propositions)) {
            if (literal instanceof String text) {
                named.add(text);
            }
        }
        Set<String> texts = new LinkedHashSet<>(propositions.isEmpty() ? List.of() : List.of("a", "b", ""));
        for (String text : named) {
            texts.addAll(List.of(text, text.toLowerCase(Locale.ROOT), text.toUpperCase(Locale.ROOT), text + "0"));
        }
        List<String> few = named.subList(0, Math.min(MAX_JOINED, named.size()));
        few.forEach(first -> few.forEach(second -> texts.add(first + second)));
        return texts;
    }

    private static Set<Object> literals(List<Proposition> propositions) {
        Set<Object> literals = new LinkedHashSet<>();
        for (Proposition proposition : propositions) {
            if (proposition.test() instanceof Condition.Like like) {
                literals.add(PatternSamples.example(like.pattern()));
            }
            Stream.concat(proposition.others().stream(), Stream.of(proposition.subject()))
                    .flatMap(operand -> Terms.leaves(operand).stream())
                    .filter(Operand.Literal.class::isInstance)
                    .forEach(literal -> literals.add(Values.of((Operand.Literal) literal)));
        }
        return literals;
    }
}
