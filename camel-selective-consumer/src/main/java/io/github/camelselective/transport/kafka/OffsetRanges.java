package io.github.camelselective.transport.kafka;

import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;

/** A set of offsets that costs one entry for each unbroken run. */
final class OffsetRanges {
    private final NavigableMap<Long, Long> lastByFirst = new TreeMap<>();

    boolean contains(long offset) {
        Map.Entry<Long, Long> run = lastByFirst.floorEntry(offset);
        return run != null && run.getValue() >= offset;
    }

    /** Adds the offsets between the two, both included, and returns the whole run that they are now part of. */
    Map.Entry<Long, Long> add(long first, long last) {
        Map.Entry<Long, Long> before = lastByFirst.floorEntry(first);
        long start = before != null && before.getValue() >= first - 1 ? before.getKey() : first;
        Map<Long, Long> joined = lastByFirst.subMap(start, true, last + 1, true);
        long end = joined.values().stream().reduce(last, Math::max);
        joined.clear();
        lastByFirst.put(start, end);
        return Map.entry(start, end);
    }
}
