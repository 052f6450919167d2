/**
 * Internal. Pure decisions: {@code Guard} says what becomes of a delivery, and {@code Recovery} what follows a failure.
 *
 * <p>Imports {@code selector} and {@code rules}.
 */
@NullMarked
package io.github.camelselective.guard;

import org.jspecify.annotations.NullMarked;
