/**
 * The public face of the selector language: {@link io.github.camelselective.selector.Selector}, the view of a message
 * that it reads, and its exceptions.
 *
 * <p>Imports only its own subpackages, which are internal, and nothing of Camel.
 */
@NullMarked
package io.github.camelselective.selector;

import org.jspecify.annotations.NullMarked;
