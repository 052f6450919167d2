/**
 * Internal. A selector's immutable tree, and its canonical form.
 *
 * <p>Imports {@code selector.text}.
 */
@NullMarked
package io.github.camelselective.selector.tree;

import org.jspecify.annotations.NullMarked;
