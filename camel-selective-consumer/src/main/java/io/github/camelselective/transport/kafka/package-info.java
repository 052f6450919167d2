/**
 * Internal. Kafka through camel-kafka: records are decided before they are decoded, offsets follow the skipped ones, and
 * what fails is parked in a topic.
 *
 * <p>Imports {@code transport} and the packages that do not know Camel.
 */
@NullMarked
package io.github.camelselective.transport.kafka;

import org.jspecify.annotations.NullMarked;
