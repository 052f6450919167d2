package io.github.camelselective.transport.sqs;

import io.github.camelselective.guard.Outcome;
import io.github.camelselective.selector.eval.JsonBody;
import io.github.camelselective.selector.eval.Values;
import io.github.camelselective.selector.text.Printable;
import io.github.camelselective.transport.ParkNote;
import io.github.camelselective.transport.SelectiveConstants;
import io.github.camelselective.transport.SetupException;
import io.github.camelselective.transport.Source;
import java.time.Duration;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Pattern;
import org.apache.camel.component.aws2.sqs.Sqs2MessageHelper;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.core.exception.SdkException;
import software.amazon.awssdk.services.sqs.SqsClient;
import software.amazon.awssdk.services.sqs.model.Message;
import software.amazon.awssdk.services.sqs.model.MessageAttributeValue;
import software.amazon.awssdk.services.sqs.model.MessageSystemAttributeName;
import software.amazon.awssdk.services.sqs.model.QueueAttributeName;
import software.amazon.awssdk.services.sqs.model.QueueDoesNotExistException;
import software.amazon.awssdk.services.sqs.model.SqsException;

/** Where a message that keeps failing ends: in a queue that we send it to, or by the queue's own redrive policy. */
final class FailedQueue {
    private static final Pattern NAME = Pattern.compile("(?=.{1,80}$)[\\w-]+(\\.fifo)?");
    private static final String FIFO = ".fifo";
    private static final int MOST_ATTRIBUTES = 10;
    private static final Duration LONGEST_RETENTION = Duration.ofDays(14);

    /** The note's headers, those first that matter most when there is no room for all. */
    private static final List<String> NOTE = List.of(
            SelectiveConstants.REASON,
            SelectiveConstants.ORIGIN,
            SelectiveConstants.EXCEPTION,
            SelectiveConstants.PARKED_AT,
            SelectiveConstants.RULE,
            SelectiveConstants.DETAIL);

    private final Source source;
    private final SqsClient client;
    private final String name;
    private final @Nullable String url;
    private final int attempts;

    private FailedQueue(Source source, SqsClient client, String name, @Nullable String url, int attempts) {
        this.source = source;
        this.client = client;
        this.name = name;
        this.url = url;
        this.attempts = attempts;
    }

    /** The name of the queue that is consumed. */
    static String origin(Source source) {
        return lastPart(Objects.requireNonNullElse(
                source.wrapped().option("queueUrl"), source.wrapped().base()));
    }

    private static String lastPart(String address) {
        return Printable.line(address.replaceAll("(?i).*(:|/|%2F)|\\)$", ""), 100);
    }

    static String name(Source source) {
        String origin = origin(source);
        String ending = origin.endsWith(FIFO) ? FIFO : "";
        String name = Objects.requireNonNullElse(
                source.options().getFailedQueue(),
                origin.substring(0, origin.length() - ending.length()) + "-failed" + ending);
        if (!NAME.matcher(name).matches() || name.equals(origin)) {
            throw new SetupException(
                    "Messages that keep failing cannot be parked in '" + Printable.line(name, 100) + "'.",
                    "Set failedQueue to the name of another queue: up to 80 letters, digits, hyphens and underscores.");
        }
        return name;
    }

    /** Finds or creates the queue, unless a redrive policy takes a message away before we would park it. */
    static FailedQueue open(Source source, SqsClient client, Map<QueueAttributeName, String> origin) {
        int maxDeliveries = source.options().getMaxDeliveries();
        if (JsonBody.read(origin.get(QueueAttributeName.REDRIVE_POLICY)) instanceof Map<?, ?> redrive) {
            Number limit = Values.number(redrive.get("maxReceiveCount"), false);
            if (limit != null && limit.intValue() <= maxDeliveries) {
                String target = lastPart(String.valueOf(redrive.get("deadLetterTargetArn")));
                return new FailedQueue(source, client, target, null, limit.intValue());
            }
        }
        String name = name(source);
        try {
            return new FailedQueue(source, client, name, findOrCreate(client, name, origin), maxDeliveries);
        } catch (SdkException e) {
            throw new SetupException(
                    "The queue " + name + " for messages that keep failing cannot be found or created: "
                            + e.getMessage(),
                    "Create it, name another in failedQueue, or give the queue a redrive policy whose maxReceiveCount"
                            + " is at most maxDeliveries.",
                    e);
        }
    }

    private static String findOrCreate(SqsClient client, String name, Map<QueueAttributeName, String> origin) {
        try {
            return client.getQueueUrl(request -> request.queueName(name)).queueUrl();
        } catch (QueueDoesNotExistException missing) {
            Map<QueueAttributeName, String> attributes = new EnumMap<>(QueueAttributeName.class);
            attributes.put(QueueAttributeName.MESSAGE_RETENTION_PERIOD, String.valueOf(LONGEST_RETENTION.toSeconds()));
            if (name.endsWith(FIFO)) {
                attributes.put(QueueAttributeName.FIFO_QUEUE, "true");
            }
            String key = origin.get(QueueAttributeName.KMS_MASTER_KEY_ID);
            if (key != null) {
                attributes.put(QueueAttributeName.KMS_MASTER_KEY_ID, key);
            }
            return client.createQueue(request -> request.queueName(name).attributes(attributes))
                    .queueUrl();
        }
    }

    boolean isRedrive() {
        return url == null;
    }

    /** How often the route is tried. */
    int attempts() {
        return attempts;
    }

    /** Returns once SQS has the copy: the message as it was received, with as much of the note as fits. */
    void park(Message message, Outcome.Park park, @Nullable String exception) {
        Map<String, Object> note = new HashMap<>();
        ParkNote.write(note, park, origin(source), source.selection().rule(), exception, 0);
        Map<String, MessageAttributeValue> own = new HashMap<>(message.messageAttributes());
        own.keySet().removeAll(ParkNote.NAMES);
        Map<String, MessageAttributeValue> noted = new HashMap<>(own);
        NOTE.stream()
                .filter(note::containsKey)
                .limit(Math.max(0, MOST_ATTRIBUTES - own.size()))
                .forEach(header -> noted.put(header, Sqs2MessageHelper.toMessageAttributeValue(note.get(header))));
        try {
            send(message, noted);
        } catch (SqsException e) {
            // The note may have made the message too large, or quote a character that SQS does not take.
            if (e.statusCode() != 400 || e.isThrottlingException()) {
                throw e;
            }
            send(message, own);
        }
    }

    private void send(Message message, Map<String, MessageAttributeValue> attributes) {
        client.sendMessage(request -> {
            request.queueUrl(url).messageBody(message.body()).messageAttributes(attributes);
            if (name.endsWith(FIFO)) {
                String id = message.messageId();
                request.messageDeduplicationId(id)
                        .messageGroupId(
                                message.attributes().getOrDefault(MessageSystemAttributeName.MESSAGE_GROUP_ID, id));
            }
        });
    }

    /** For the plan. */
    @Override
    public String toString() {
        return "queue " + name + (isRedrive() ? ", by the redrive policy after " + attempts + " receipts" : "");
    }
}
