package io.github.camelselective.transport;

import io.github.camelselective.selector.Internal;

/**
 * What a consumer keeps on its broker, to recover from failures.
 *
 * @param anonymous whether the broker knows no name for this subscriber, so that other subscribers use the same journal
 *     and parking place
 */
@Internal
public record Storage(Journal journal, ParkedCursor.Opener parked, boolean anonymous) {}
