/**
 * The Content-Based Router: named tables of rules, and the delivery of a message to those that match it.
 *
 * <p>Imports {@code index} and {@code transport}, and nothing else of {@code component}. {@link
 * io.github.camelselective.component.router.Router}, its counts, options and exception are API; the rest is internal.
 */
@NullMarked
package io.github.camelselective.component.router;

import org.jspecify.annotations.NullMarked;
