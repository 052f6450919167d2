/**
 * Internal. Characters and words: what text spells, and how to show it safely in a log.
 *
 * <p>Imports only {@code Internal}.
 */
@NullMarked
package io.github.camelselective.selector.text;

import org.jspecify.annotations.NullMarked;
