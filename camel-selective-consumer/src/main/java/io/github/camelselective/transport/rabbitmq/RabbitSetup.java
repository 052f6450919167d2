package io.github.camelselective.transport.rabbitmq;

import io.github.camelselective.guard.ParkReason;
import io.github.camelselective.rules.Rule;
import io.github.camelselective.rules.RuleSet;
import io.github.camelselective.selector.text.Printable;
import io.github.camelselective.transport.SetupException;
import io.github.camelselective.transport.Source;
import java.nio.charset.StandardCharsets;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Stream;
import org.apache.camel.component.springrabbit.SpringRabbitMQEndpoint;
import org.apache.camel.component.springrabbit.SpringRabbitMQHelper;
import org.jspecify.annotations.Nullable;
import org.springframework.amqp.core.AcknowledgeMode;

/** What kind of channel a RabbitMQ endpoint is, and the names of all that belongs to it. Brokers store these names. */
final class RabbitSetup {
    enum Kind {
        /** The user's {@code queues=}. */
        NAMED,
        /** {@code ownQueue}. */
        OWN,
        /** No queue is named, so one lasts as long as the consumer. */
        TEMPORARY
    }

    static final String INBOX = ".inbox.";

    private static final int LONGEST_NAME = 255;

    private final Source source;
    private final SpringRabbitMQEndpoint endpoint;
    private final Kind kind;
    private final List<String> queues;
    private final @Nullable TagKey tagKey;

    RabbitSetup(Source source) {
        this.source = source;
        this.endpoint = newEndpoint(source);
        String own = source.options().getOwnQueue();
        if (own != null && (own.isBlank() || own.contains(",") || endpoint.getQueues() != null)) {
            throw new SetupException(
                    "ownQueue names the one queue of this selector.", "Give it a single name, and leave queues out.");
        }
        if (endpoint.getQueues() != null) {
            kind = Kind.NAMED;
            queues = Stream.of(endpoint.getQueues().split(","))
                    .map(String::strip)
                    .toList();
        } else {
            kind = own == null ? Kind.TEMPORARY : Kind.OWN;
            queues = List.of(own == null ? "selective." + UUID.randomUUID() : own);
        }
        String pattern = source.options().getTagRoutingKey();
        this.tagKey = pattern == null ? null : new TagKey(pattern);
    }

    static SpringRabbitMQEndpoint newEndpoint(Source source) {
        return source.wrapped().privateEndpoint(source.context(), SpringRabbitMQEndpoint.class);
    }

    void refuseUnsafeOptions() {
        if (kind != Kind.NAMED && SpringRabbitMQHelper.isDefaultExchange(endpoint.getExchangeName())) {
            throw new SetupException(
                    "Nothing can be bound to the default exchange.",
                    "Name another exchange, or name the queue in queues.");
        }
        if (tagKey != null
                && kind != Kind.NAMED
                && !(endpoint.getExchangeType().equals("topic")
                        && endpoint.getRoutingKey().isEmpty())) {
            throw new SetupException(
                    "tagRoutingKey takes the place of routingKey on a topic exchange.",
                    "Set exchangeType=topic, and leave routingKey out.");
        }
        if (!parks()) {
            return;
        }
        if (endpoint.getAcknowledgeMode() != AcknowledgeMode.AUTO || endpoint.isAsyncConsumer()) {
            throw new SetupException(
                    "The guard has to acknowledge each message itself, after its route has finished.",
                    "Leave acknowledgeMode and asyncConsumer out. For more throughput, use concurrentConsumers.");
        }
        for (String option : List.of("maximumRetryAttempts", "retry", "rejectAndDontRequeue")) {
            if (source.wrapped().option(option) != null) {
                throw new SetupException(
                        option + " has no effect, as the guard retries a failing message and then parks it.",
                        "Use maxDeliveries, retryDelay and failedQueue.");
            }
        }
        if (isShared() && "stream".equals(endpoint.getQueueArgs().get(Topology.QUEUE_TYPE))) {
            throw new SetupException(
                    "Each consumer of a stream gets every message, so handing one on would duplicate it.",
                    "Set channelMode=own.");
        }
        for (String name : helperQueues()) {
            if (name.startsWith("amq.")) {
                throw new SetupException(
                        "The guard needs the queue " + Printable.line(name, 300)
                                + ", and RabbitMQ reserves the names that begin with amq.",
                        "Give the queue a name of your own.");
            }
            if (name.getBytes(StandardCharsets.UTF_8).length > LONGEST_NAME) {
                throw new SetupException(
                        "The queue name " + Printable.line(name, 300) + " is longer than AMQP allows.",
                        "Shorten the name of the queue or of the rule.");
            }
        }
    }

    Source source() {
        return source;
    }

    SpringRabbitMQEndpoint endpoint() {
        return endpoint;
    }

    Kind kind() {
        return kind;
    }

    boolean isShared() {
        return source.isShared(kind == Kind.NAMED);
    }

    boolean parks() {
        return kind != Kind.TEMPORARY;
    }

    @Nullable
    TagKey tagKey() {
        return tagKey;
    }

    /** The work queues. */
    List<String> queues() {
        return queues;
    }

    /** Each queue that the consumer takes messages from, and the work queue that it belongs to. */
    Map<String, String> consumed() {
        Map<String, String> consumed = new LinkedHashMap<>();
        Rule rule = source.selection().rule();
        for (String queue : queues) {
            consumed.put(queue, queue);
            if (rule != null && isShared()) {
                consumed.put(inbox(queue, rule), queue);
            }
        }
        return consumed;
    }

    /** The queues that the guard sends to. */
    Set<String> helperQueues() {
        Set<String> names = new LinkedHashSet<>();
        RuleSet rules = source.selection().rules();
        for (String queue : parks() ? queues : List.<String>of()) {
            names.add(source.parkingQueue(queue, ParkReason.FAILED));
            names.add(attempts(queue));
            if (isShared()) {
                names.add(source.parkingQueue(queue, ParkReason.UNCLAIMED));
                names.addAll(
                        rules == null
                                ? List.of(delay(queue))
                                : rules.rules().stream()
                                        .map(rule -> inbox(queue, rule))
                                        .toList());
            }
        }
        return names;
    }

    /** The private headers exchange in front of an own or temporary queue. */
    String selectorExchange() {
        return queues.get(0) + ".sel";
    }

    static String inbox(String queue, Rule rule) {
        return queue + INBOX + rule.name();
    }

    static String delay(String queue) {
        return queue + ".delay";
    }

    String attempts(String queue) {
        Rule rule = source.selection().rule();
        return queue + ".attempts" + (rule != null && isShared() ? "." + rule.name() : "");
    }
}
