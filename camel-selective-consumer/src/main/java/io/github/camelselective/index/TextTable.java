package io.github.camelselective.index;

/** A map from text to cell that, unlike the JDK's, looks up the start of a text without cutting it off first. */
final class TextTable {
    static final int ABSENT = 0;

    private final String[] keys;
    /** Each slot's hash, then its cell. */
    private final int[] slots;

    private final int shift;
    private final boolean empty;

    TextTable(int size) {
        int capacity = Integer.highestOneBit(Math.max(1, size)) << (size < 256 ? 3 : 2);
        this.keys = new String[capacity];
        this.slots = new int[2 * capacity];
        this.shift = Integer.numberOfLeadingZeros(capacity) + 1;
        this.empty = size == 0;
    }

    void put(String key, int cell) {
        int at = home(key.hashCode());
        while (slots[2 * at + 1] != ABSENT) {
            at = after(at);
        }
        keys[at] = key;
        slots[2 * at] = key.hashCode();
        slots[2 * at + 1] = cell;
    }

    int get(String text) {
        if (empty) {
            return ABSENT;
        }
        int hash = text.hashCode();
        int at = home(hash);
        while (slots[2 * at + 1] != ABSENT && !(slots[2 * at] == hash && keys[at].equals(text))) {
            at = after(at);
        }
        return slots[2 * at + 1];
    }

    /** Looks up the text's first {@code length} characters, whose {@link String#hashCode} is given. */
    int getStart(String text, int length, int hash) {
        int at = home(hash);
        while (slots[2 * at + 1] != ABSENT
                && !(slots[2 * at] == hash && keys[at].length() == length && text.startsWith(keys[at]))) {
            at = after(at);
        }
        return slots[2 * at + 1];
    }

    private int home(int hash) {
        return (hash * 0x9E3779B9) >>> shift;
    }

    private int after(int at) {
        return (at + 1) & (keys.length - 1);
    }
}
