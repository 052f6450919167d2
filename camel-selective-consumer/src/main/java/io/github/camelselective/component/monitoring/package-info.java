/**
 * Internal. Keeps what each endpoint and router rule has counted, and shows it in JMX and Micrometer.
 *
 * <p>Imports the packages above {@code component}, {@code component.router} and {@code EndpointCounts}.
 */
@NullMarked
package io.github.camelselective.component.monitoring;

import org.jspecify.annotations.NullMarked;
