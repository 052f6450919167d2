/**
 * Internal. Turns SQL and tag expressions into a tree, or refuses them with a remedy.
 *
 * <p>Imports {@code selector} and its other subpackages. The evaluator works out what is made of literals alone.
 */
@NullMarked
package io.github.camelselective.selector.parser;

import org.jspecify.annotations.NullMarked;
