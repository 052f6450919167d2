package io.github.camelselective.index;

import static java.util.Objects.requireNonNull;

import io.github.camelselective.selector.tree.Operand;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;

/** Gives each header and body field of an index a slot in a {@link Reading}. Filled while the index is built. */
final class Inputs {
    private final Map<String, Integer> headerSlots = new HashMap<>();
    private final Map<Operand, Integer> slots = new HashMap<>();
    /** A header's name, or a body field. */
    private Object[] bySlot = new Object[8];

    int add(Operand input) {
        Integer known = slots.get(input);
        if (known != null) {
            return known;
        }
        int slot = slots.size();
        slots.put(input, slot);
        if (slot == bySlot.length) {
            bySlot = Arrays.copyOf(bySlot, 2 * slot);
        }
        bySlot[slot] = input;
        if (input instanceof Operand.Header header) {
            headerSlots.put(header.name(), slot);
            bySlot[slot] = header.name();
        }
        return slot;
    }

    int count() {
        return slots.size();
    }

    Object get(int slot) {
        return bySlot[slot];
    }

    int slotOf(String header) {
        return requireNonNull(headerSlots.get(header));
    }
}
