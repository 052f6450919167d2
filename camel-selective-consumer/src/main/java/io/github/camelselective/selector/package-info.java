/**
 * The selector language: text to an immutable tree, and its evaluation over a small view of a message.
 *
 * <p>Imports nothing else of this project, and nothing of Camel. {@link io.github.camelselective.selector.Selector} and
 * the types in its public signatures are API; the rest is internal.
 */
@NullMarked
package io.github.camelselective.selector;

import org.jspecify.annotations.NullMarked;
