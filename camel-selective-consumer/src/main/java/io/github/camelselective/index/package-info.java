/**
 * Internal. Matches many selectors at once, at a cost that follows the matches and not the selectors.
 *
 * <p>The literals that a header is compared with cut its values into cells, along an <em>axis</em>. Each selector
 * becomes a few <em>rows</em>, which ask for a set of cells on some axes. A message is placed on every axis once; then
 * broad rows are ANDed as bits, and narrow ones are found under the cell that they ask for.
 *
 * <p>Imports {@code selector}, and nothing of Camel.
 */
@NullMarked
package io.github.camelselective.index;

import org.jspecify.annotations.NullMarked;
