/**
 * Internal. Recovers a {@code selective:} URI as the user typed it, and splits it. Camel decodes, joins and re-encodes
 * URIs in ways that change a selector's meaning, and all the repair of that is here.
 *
 * <p>Imports Camel and {@code transport}.
 */
@NullMarked
package io.github.camelselective.component.uri;

import org.jspecify.annotations.NullMarked;
