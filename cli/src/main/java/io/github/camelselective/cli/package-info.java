/**
 * The {@code selective} command. Internal: its options and output are the interface, not its classes.
 *
 * <p>May import any package of the component. Only the implementations of {@code Broker} import a broker's client.
 */
@NullMarked
package io.github.camelselective.cli;

import org.jspecify.annotations.NullMarked;
