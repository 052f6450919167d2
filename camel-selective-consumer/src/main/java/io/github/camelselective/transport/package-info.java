/**
 * The seam between the component and the brokers, and the policy that every broker shares. Each subpackage carries out
 * a plan and an outcome on one broker.
 *
 * <p>Imports Camel and the packages that do not know it; never {@code component} or a subpackage. The options and
 * {@link io.github.camelselective.transport.SelectiveConstants} are API; the rest is internal.
 */
@NullMarked
package io.github.camelselective.transport;

import org.jspecify.annotations.NullMarked;
