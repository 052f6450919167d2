/**
 * Internal. A broker in memory, for tests: it keeps everything in the queues of camel-stub.
 *
 * <p>Imports {@code transport} and the packages that do not know Camel.
 */
@NullMarked
package io.github.camelselective.transport.memory;

import org.jspecify.annotations.NullMarked;
