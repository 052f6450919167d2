/**
 * Internal. Evaluates a tree for a message.
 *
 * <p>Imports {@code selector.text}, {@code selector.tree}, and the view and the exceptions of {@code selector}.
 */
@NullMarked
package io.github.camelselective.selector.eval;

import org.jspecify.annotations.NullMarked;
