package io.github.camelselective.selector.eval;

import io.github.camelselective.selector.MessageView;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** All of its terms, or any of them. With no terms it is a constant. */
final class Junction extends Check {
    private final Check[] terms;
    /** The answer of one term that settles the whole. */
    private final int decisive;

    private final long cost;

    Junction(List<Check> terms, boolean all) {
        this.terms =
                terms.stream().sorted(Comparator.comparingLong(Check::cost)).toArray(Check[]::new);
        this.decisive = all ? NO : YES;
        this.cost = terms.stream().mapToLong(Check::cost).sum();
    }

    @Override
    int test(MessageView message, @Nullable Object body) {
        int result = decisive ^ 1;
        for (Check term : terms) {
            int answer = term.test(message, body);
            if (answer == decisive) {
                return answer;
            }
            result = Math.max(result, answer);
        }
        return result;
    }

    @Override
    long cost() {
        return cost;
    }

    boolean needsAll() {
        return decisive == NO;
    }

    List<Check> terms() {
        return List.of(terms);
    }
}
