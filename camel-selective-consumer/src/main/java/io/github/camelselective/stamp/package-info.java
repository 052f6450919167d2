/**
 * Internal. Writes and tests stamps, which let a consumer skip a message without evaluating its rule.
 *
 * <p>Imports {@code selector}, {@code rules}, {@code index} and, for its hash, {@code guard}.
 */
@NullMarked
package io.github.camelselective.stamp;

import org.jspecify.annotations.NullMarked;
