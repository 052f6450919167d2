package io.github.camelselective.analysis;

import io.github.camelselective.selector.tree.LikePattern;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collection;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.IntStream;

/**
 * A text for each way in which {@code LIKE} patterns and a {@link TextLine} can answer together.
 *
 * <p>It grows texts one code point at a time, and drops each that leaves every pattern in a state seen before. Many
 * unanchored patterns have too many states between them, and the samples are then not complete.
 */
final class PatternSamples {
    private static final int MAX_STEPS = 400_000;
    private static final int ANY_ONE = -1;
    private static final int ANY_RUN = -2;
    private static final int END = -3;

    /** All patterns end to end, as code points and the three marks above. A state is a set of places in it. */
    private final int[] program;

    private final TextLine line;
    private final NavigableSet<String> landmarks;
    private final Map<String, String> byAnswers = new LinkedHashMap<>();
    private final boolean complete;

    private record Growing(String text, BitSet places) {}

    PatternSamples(List<LikePattern> patterns, TextLine line, Deadline deadline) {
        this.program = patterns.stream().flatMapToInt(PatternSamples::compile).toArray();
        this.line = line;
        this.landmarks = new TreeSet<>(line.landmarks());
        this.complete = explore(deadline);
    }

    Collection<String> samples() {
        return byAnswers.values();
    }

    boolean isComplete() {
        return complete;
    }

    /** A short text that the pattern matches. */
    static String example(LikePattern pattern) {
        int[] points = compile(pattern)
                .map(point -> point == ANY_ONE ? 'x' : point)
                .filter(point -> point >= 0)
                .toArray();
        return new String(points, 0, points.length);
    }

    private static IntStream compile(LikePattern pattern) {
        IntStream parts = pattern.parts().stream()
                .flatMapToInt(part -> part instanceof LikePattern.Literal literal
                        ? literal.text().codePoints()
                        : IntStream.of(part instanceof LikePattern.AnyOne ? ANY_ONE : ANY_RUN));
        return IntStream.concat(parts, IntStream.of(END));
    }

    private boolean explore(Deadline deadline) {
        int[] alphabet = alphabet();
        BitSet start = new BitSet();
        for (int place = 0; place < program.length; place++) {
            if (place == 0 || program[place - 1] == END) {
                enter(start, place);
            }
        }
        Set<List<Object>> seen = new HashSet<>();
        Deque<Growing> queue = new ArrayDeque<>(List.of(new Growing("", start)));
        long steps = 0;
        while (!queue.isEmpty() && steps < MAX_STEPS) {
            Growing current = queue.remove();
            keep(current);
            for (int point : alphabet) {
                int cost = 1 + (current.text().length() + current.places().cardinality()) / 8;
                deadline.spend(cost);
                steps += cost;
                Growing next = new Growing(current.text() + Character.toString(point), step(current.places(), point));
                if (leadsToLandmark(next.text()) || seen.add(List.of(line.rangeOf(next.text()), next.places()))) {
                    queue.add(next);
                }
            }
        }
        return queue.isEmpty();
    }

    /** Every code point that is named, and one from each gap between them. Those that print go first. */
    private int[] alphabet() {
        int[] named = IntStream.concat(
                        Arrays.stream(program), landmarks.stream().flatMapToInt(String::codePoints))
                .filter(point -> point >= 0)
                .flatMap(point -> IntStream.of(point, point + 1))
                .toArray();
        return IntStream.concat(IntStream.of('x', 0), Arrays.stream(named))
                .filter(Character::isValidCodePoint)
                .distinct()
                .boxed()
                .sorted(Comparator.comparing(point -> !Character.isLetterOrDigit(point)))
                .mapToInt(Integer::intValue)
                .toArray();
    }

    private boolean leadsToLandmark(String text) {
        String next = landmarks.ceiling(text);
        return next != null && next.startsWith(text);
    }

    private void keep(Growing grown) {
        String text = grown.text();
        int[] matched =
                grown.places().stream().filter(place -> program[place] == END).toArray();
        byAnswers.putIfAbsent(
                Arrays.toString(matched) + (line.isListed(text) ? "=" + text : ">" + line.rangeOf(text)), text);
    }

    private BitSet step(BitSet places, int point) {
        BitSet next = new BitSet();
        for (int place = places.nextSetBit(0); place >= 0; place = places.nextSetBit(place + 1)) {
            if (program[place] == ANY_RUN) {
                enter(next, place);
            } else if (program[place] == ANY_ONE || program[place] == point) {
                enter(next, place + 1);
            }
        }
        return next;
    }

    private void enter(BitSet places, int place) {
        places.set(place, place + (program[place] == ANY_RUN ? 2 : 1));
    }
}
