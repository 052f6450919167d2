package io.github.camelselective.analysis;

import io.github.camelselective.analysis.Atom.Kind;
import io.github.camelselective.rules.HeaderPromise;
import io.github.camelselective.rules.HeaderPromise.ValueType;
import io.github.camelselective.selector.Condition;
import io.github.camelselective.selector.LikePattern;
import io.github.camelselective.selector.Operand;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The few values of one header or body field that stand for all that its promise allows.
 *
 * <p>Whatever the input holds, one of {@link #values} gets the same answer from every atom that this {@link #decides}.
 * If an atom is not decided, that value is also text, or a number other than NaN, exactly when the real one is. For
 * {@code amount < 100} on an integer that may be missing, the values are null, 0, 100 and 101.
 */
final class Domain {
    static final HeaderPromise ANYTHING = new HeaderPromise(ValueType.ANY, List.of(), false);

    /** Stands for a value of a class that the language does not know, such as a JSON object. */
    static final Object UNLIKE_ALL = Map.of();

    private static final long MAX_PERIOD = 1024;

    private final List<Atom> atoms;
    private final Deadline deadline;
    private final Set<Kind> kinds = EnumSet.noneOf(Kind.class);
    private final Set<Kind> undecided = EnumSet.of(Kind.OTHER, Kind.REMAINDER);
    private final Set<@Nullable Object> values = new LinkedHashSet<>();
    private final boolean finite;

    Domain(HeaderPromise promise, List<Atom> atoms, boolean strict, Deadline deadline) {
        this.atoms = atoms;
        this.deadline = deadline;
        this.finite = !promise.values().isEmpty() || promise.type() == ValueType.BOOLEAN;
        atoms.forEach(atom -> kinds.add(atom.kind()));
        if (!promise.required()) {
            values.add(null);
        }
        if (promise.values().isEmpty()) {
            addAllOf(promise.type(), strict);
        } else {
            promise.values().forEach(this::addPromised);
        }
    }

    /** The likeliest values go first, since a witness takes the first that will do. Null is a missing value. */
    List<@Nullable Object> values() {
        return new ArrayList<>(values);
    }

    /** Whether {@link #values} are all that the input can hold. */
    boolean isFinite() {
        return finite;
    }

    /** Takes an atom that reads this input alone. */
    boolean decides(Atom atom) {
        return finite || !undecided.contains(atom.kind());
    }

    private void addPromised(Object value) {
        if (!(value instanceof BigDecimal number)) {
            values.add(value);
            return;
        }
        // A number can arrive as any type that holds it, and the types divide and round differently.
        if (number.compareTo(BigDecimal.valueOf(number.longValue())) == 0) {
            values.add(number.longValue());
        }
        double decimal = number.doubleValue();
        values.add(decimal);
        if ((float) decimal == decimal) {
            values.add((float) decimal);
        }
        if (decimal == 0) {
            values.addAll(List.of(-0.0, -0.0f));
        }
    }

    private void addAllOf(ValueType type, boolean strict) {
        switch (type) {
            case BOOLEAN -> values.addAll(List.of(false, true));
            case INTEGER -> values.addAll(numbers(true));
            case NUMBER -> values.addAll(numbers(false));
            case TEXT -> addTexts(strict ? List.of() : numbers(false), strict);
            case ANY -> {
                List<Number> numbers = numbers(false);
                if (kinds.contains(Kind.BOOLEAN)) {
                    values.addAll(List.of(false, true));
                }
                if (meetsNumbers()) {
                    values.addAll(numbers);
                }
                // Text that spells a number acts as that number, unless something also looks at it as text.
                boolean asText = !EnumSet.of(Kind.PRESENCE, Kind.NUMBER_RANGE).containsAll(kinds);
                addTexts(asText && !strict ? numbers : List.of(), strict);
                values.addAll(numbers);
                values.addAll(List.of(false, true, Double.NaN, UNLIKE_ALL));
            }
        }
    }

    private boolean meetsNumbers() {
        return kinds.contains(Kind.NUMBER_RANGE)
                || kinds.contains(Kind.REMAINDER)
                || of(Kind.OTHER).anyMatch(atom -> !(atom.subject() instanceof Operand.ChangeCase));
    }

    private List<Number> numbers(boolean wholeOnly) {
        NumberLine wholes = line(NumberLine.Type.WHOLE);
        if (kinds.contains(Kind.REMAINDER)) {
            long period = of(Kind.REMAINDER)
                    .mapToLong(atom -> Terms.modulus(atom.subject()))
                    .reduce(1, Domain::commonPeriod);
            boolean cut = wholes.cutRemainders(Math.min(period, MAX_PERIOD), deadline);
            if (cut && wholeOnly && period <= MAX_PERIOD) {
                undecided.remove(Kind.REMAINDER);
            }
        }
        List<Number> numbers = new ArrayList<>(wholes.samples());
        Guesses.numbers(unclear(), wholeOnly, numbers);
        if (!wholeOnly) {
            numbers.addAll(line(NumberLine.Type.DOUBLE).samples());
            if (of(Kind.NUMBER_RANGE).anyMatch(Domain::treatsFloatsApart)) {
                numbers.addAll(line(NumberLine.Type.FLOAT).samples());
            }
        }
        return numbers;
    }

    private NumberLine line(NumberLine.Type type) {
        NumberLine line = new NumberLine(type);
        of(Kind.NUMBER_RANGE).forEach(atom -> line.cut(atom, deadline));
        return line;
    }

    /** The least common multiple, or something above {@link #MAX_PERIOD}. */
    private static long commonPeriod(long a, long b) {
        return Math.max(a, b) > MAX_PERIOD
                ? Math.max(a, b)
                : a * b / BigInteger.valueOf(a).gcd(BigInteger.valueOf(b)).longValue();
    }

    /** A float acts as the double that equals it, except in arithmetic and where an integer is rounded to meet it. */
    private static boolean treatsFloatsApart(Atom atom) {
        return !Terms.isInput(atom.subject())
                || !atom.others().stream()
                        .allMatch(other -> other instanceof Operand.Decimal
                                || (other instanceof Operand.Whole whole
                                        && whole.value() >= -(1 << 24)
                                        && whole.value() <= 1 << 24));
    }

    private void addTexts(List<Number> spelled, boolean strict) {
        TextLine line = new TextLine(atoms);
        values.add(unlisted(TextLine.FRESH, line));
        values.addAll(line.samples());
        if (kinds.contains(Kind.PATTERN)) {
            List<LikePattern> patterns = of(Kind.PATTERN)
                    .map(atom -> ((Condition.Like) atom.test()).pattern())
                    .toList();
            PatternSamples found = new PatternSamples(patterns, line, deadline);
            values.addAll(found.samples());
            if (!found.isComplete()) {
                undecided.add(Kind.PATTERN);
            }
        }
        if (!strict
                && (kinds.contains(Kind.NUMBER_RANGE)
                        || kinds.contains(Kind.BOOLEAN)
                        || kinds.contains(Kind.REMAINDER))) {
            // A number has endless spellings, and which of them fit a range or a pattern is not worked out.
            undecided.addAll(List.of(Kind.TEXT_RANGE, Kind.PATTERN));
        }
        if (!strict && kinds.contains(Kind.BOOLEAN)) {
            values.addAll(List.of(unlisted("false", line), unlisted("true", line)));
        }
        if (meetsNumbers()) {
            spelled.forEach(number -> values.add(unlisted(number.toString().replace("Infinity", "1e999"), line)));
        }
        values.addAll(Guesses.texts(unclear()));
    }

    /** Spaces make it another text, and leave what it spells alone. */
    private static String unlisted(String text, TextLine line) {
        String padded = text;
        while (line.isListed(padded)) {
            padded += " ";
        }
        return padded;
    }

    private List<Atom> unclear() {
        return atoms.stream().filter(atom -> undecided.contains(atom.kind())).toList();
    }

    private Stream<Atom> of(Kind kind) {
        return atoms.stream().filter(atom -> atom.kind() == kind);
    }
}
