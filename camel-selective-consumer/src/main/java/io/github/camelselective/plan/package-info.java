/**
 * Internal. Splits a selector into what a broker's dialect can filter and the reasons for the rest.
 *
 * <p>Imports {@code selector} only.
 */
@NullMarked
package io.github.camelselective.plan;

import org.jspecify.annotations.NullMarked;
