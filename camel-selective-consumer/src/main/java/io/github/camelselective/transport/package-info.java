/**
 * The seam between the component and the brokers, and the pipeline that every broker shares. Each subpackage reports
 * facts and carries out verbs on one broker.
 *
 * <ul>
 *   <li>A broker implements {@code Transport}, {@code Channel}, {@code Inbound}, {@code Journal} and {@code
 *       ParkedCursor}.
 *   <li>It calls {@code Pipeline}, which has a {@code Handling} take each message through {@code Waiting}, {@code
 *       Attempt} and {@code Settlement}.
 *   <li>{@code Replays} brings back what an outage has set aside, and {@code Parking} serves the command line.
 * </ul>
 *
 * <p>Imports Camel and the packages that do not know it; never {@code component} or a subpackage. The options and
 * {@link io.github.camelselective.transport.SelectiveConstants} are API; the rest is internal.
 */
@NullMarked
package io.github.camelselective.transport;

import org.jspecify.annotations.NullMarked;
