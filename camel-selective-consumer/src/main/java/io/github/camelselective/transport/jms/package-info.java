/**
 * Internal. JMS through camel-jms, with selectors that Artemis and ActiveMQ Classic both evaluate correctly.
 *
 * <p>Imports {@code transport} and the packages that do not know Camel.
 */
@NullMarked
package io.github.camelselective.transport.jms;

import org.jspecify.annotations.NullMarked;
