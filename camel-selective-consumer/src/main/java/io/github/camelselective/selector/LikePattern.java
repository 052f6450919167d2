package io.github.camelselective.selector;

/** Internal. A {@code LIKE} pattern. */
public final class LikePattern {}
