/**
 * Internal. Decides what becomes of a delivery, and counts it. The decision is pure; a transport carries it out.
 *
 * <p>Imports {@code selector} and {@code rules}.
 */
@NullMarked
package io.github.camelselective.guard;

import org.jspecify.annotations.NullMarked;
