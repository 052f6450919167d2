package io.github.camelselective.selector.eval;

import io.github.camelselective.selector.Internal;
import io.github.camelselective.selector.tree.Condition;
import io.github.camelselective.selector.tree.Conditions;
import io.github.camelselective.selector.tree.Operand;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * The parts of a body that some selectors name, as one tree. For {@code body.a.b = 1 AND body.a.c IS NULL} it has the
 * key {@code a}, and under that {@code b} with its value and {@code c} without. It does not change once it is built.
 */
@Internal
public final class BodyPaths {
    /** The whole body. */
    public static final BodyPaths ALL = new BodyPaths();

    /** No field. */
    public static final BodyPaths NONE = new BodyPaths();

    private final Map<String, BodyPaths> keys = new HashMap<>();
    private final NavigableMap<Integer, BodyPaths> indexes = new TreeMap<>();
    /** False where a text is only tested for being there, or is on the way to another field. */
    private boolean value;
    /** Whether the names of an object's other keys are wanted too. */
    private boolean otherKeys;

    private BodyPaths() {}

    /** What it takes to evaluate the conditions. */
    public static BodyPaths of(Collection<Condition> conditions) {
        BodyPaths root = new BodyPaths();
        for (Condition condition : conditions) {
            Conditions.forEachLeaf(condition, leaf -> {
                boolean presence = leaf instanceof Condition.IsNull test && test.value() instanceof Operand.BodyField;
                root.add(leaf, !presence, false);
            });
        }
        return root.isEmpty() ? NONE : root;
    }

    /** What it takes to explain a miss: each named value, and the keys beside it, of which one may be misspelt. */
    public static BodyPaths withNeighbours(Condition condition) {
        BodyPaths root = new BodyPaths();
        root.add(condition, true, true);
        return root;
    }

    public static BodyPaths union(Collection<BodyPaths> parts) {
        BodyPaths root = new BodyPaths();
        parts.forEach(root::add);
        return root;
    }

    private void add(Condition condition, boolean withValue, boolean withOtherKeys) {
        Conditions.forEachInput(condition, input -> {
            if (input instanceof Operand.BodyField field) {
                List<Object> steps = field.steps();
                BodyPaths at = this;
                // No JSON that can be read is deeper, and a longer path would overflow the stack.
                for (Object step : steps.subList(0, Math.min(steps.size(), JsonBody.MAX_DEPTH + 1))) {
                    at.otherKeys |= withOtherKeys;
                    at = at.open(step);
                }
                at.value |= withValue;
            }
        });
    }

    private void add(BodyPaths other) {
        value |= other.value;
        otherKeys |= other.otherKeys;
        other.keys.forEach((key, below) -> open(key).add(below));
        other.indexes.forEach((index, below) -> open(index).add(below));
    }

    private BodyPaths open(Object step) {
        return step instanceof Integer index
                ? indexes.computeIfAbsent(index, absent -> new BodyPaths())
                : keys.computeIfAbsent((String) step, absent -> new BodyPaths());
    }

    private boolean isEmpty() {
        return keys.isEmpty() && indexes.isEmpty();
    }

    /** Whether a body that was read for these paths has all that the others ask for. */
    @SuppressWarnings("ReferenceEquality")
    boolean covers(BodyPaths other) {
        if (this == other || isAll() || other.isAll()) {
            return this == other || isAll();
        }
        return (value || !other.value)
                && (otherKeys || !other.otherKeys)
                && covers(keys, other.keys)
                && covers(indexes, other.indexes);
    }

    private static <K> boolean covers(Map<K, BodyPaths> read, Map<K, BodyPaths> wanted) {
        for (Map.Entry<K, BodyPaths> step : wanted.entrySet()) {
            BodyPaths below = read.get(step.getKey());
            if (below == null || !below.covers(step.getValue())) {
                return false;
            }
        }
        return true;
    }

    @SuppressWarnings("ReferenceEquality")
    boolean isAll() {
        return this == ALL;
    }

    boolean wantsValue() {
        return value || isAll();
    }

    boolean wantsOtherKeys() {
        return otherKeys;
    }

    /** The paths under an object's key, or null when none leads through it. */
    @Nullable
    BodyPaths under(String key) {
        return isAll() ? this : keys.get(key);
    }

    /** The paths under a list's items, in ascending order. */
    Map<Integer, BodyPaths> indexes() {
        return Collections.unmodifiableMap(indexes);
    }
}
