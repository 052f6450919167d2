/**
 * Internal. RabbitMQ through camel-spring-rabbitmq: selectors as headers-exchange bindings, and the guard.
 *
 * <p>Imports {@code transport} and the packages that do not know Camel.
 */
@NullMarked
package io.github.camelselective.transport.rabbitmq;

import org.jspecify.annotations.NullMarked;
