package io.github.camelselective.testkit;

import static java.util.Objects.requireNonNull;

import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.apache.camel.CamelContext;
import org.apache.camel.component.aws2.sqs.Sqs2Component;
import org.apache.camel.component.aws2.sqs.Sqs2Configuration;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.auth.credentials.AwsBasicCredentials;
import software.amazon.awssdk.auth.credentials.StaticCredentialsProvider;
import software.amazon.awssdk.awscore.client.builder.AwsClientBuilder;
import software.amazon.awssdk.core.SdkBytes;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.services.sns.SnsClient;
import software.amazon.awssdk.services.sns.model.PublishBatchRequestEntry;
import software.amazon.awssdk.services.sqs.SqsClient;
import software.amazon.awssdk.services.sqs.model.Message;
import software.amazon.awssdk.services.sqs.model.MessageSystemAttributeName;
import software.amazon.awssdk.services.sqs.model.QueueAttributeName;
import software.amazon.awssdk.services.sqs.model.QueueDoesNotExistException;

/**
 * The SNS and SQS emulator of a test run, from {@code scripts/moto}, and native clients for it. Every client here has
 * dummy credentials and the emulator's address.
 */
public final class Moto {
    public static final String REGION = "us-east-1";
    private static final String KEY = "dummy";
    private static final int BATCH = 10;
    private static @Nullable Moto shared;

    private final String url;
    private final SqsClient sqs;
    private final SnsClient sns;

    private Moto(String url) {
        this.url = url;
        this.sqs = aim(SqsClient.builder()).build();
        this.sns = aim(SnsClient.builder()).build();
    }

    /** The server of this JVM, which ends with it. */
    public static synchronized Moto shared() {
        if (shared == null) {
            System.setProperty("aws.disableEc2Metadata", "true");
            int port = Loopback.freePort();
            Path folder = Loopback.temporaryFolder("moto");
            Runtime.getRuntime().addShutdownHook(new Thread(() -> {
                Scripts.run("scripts/moto", "stop", folder.toString());
                Loopback.delete(folder);
            }));
            Scripts.run("scripts/moto", "start", folder.toString(), String.valueOf(port));
            shared = new Moto("http://" + Loopback.HOST + ":" + port);
        }
        return shared;
    }

    public String url() {
        return url;
    }

    public SqsClient sqs() {
        return sqs;
    }

    public SnsClient sns() {
        return sns;
    }

    /** Points a client at the emulator. */
    public <B extends AwsClientBuilder<B, ?>> B aim(B builder) {
        return builder.endpointOverride(URI.create(url))
                .region(Region.of(REGION))
                .credentialsProvider(StaticCredentialsProvider.create(AwsBasicCredentials.create(KEY, KEY)));
    }

    /** Adds {@code aws2-sqs:}, with options that lead to the emulator. */
    public void install(CamelContext context) {
        install(context, url);
    }

    /** The same in another JVM, which is given the emulator's {@link #url}. */
    public static void install(CamelContext context, String url) {
        System.setProperty("aws.disableEc2Metadata", "true");
        Sqs2Component component = new Sqs2Component();
        Sqs2Configuration config = component.getConfiguration();
        config.setAccessKey(KEY);
        config.setSecretKey(KEY);
        config.setRegion(REGION);
        config.setOverrideEndpoint(true);
        config.setUriEndpointOverride(url);
        context.addComponent("aws2-sqs", component);
    }

    /** The ARN of the topic, which is created if need be. A name that ends in .fifo makes it FIFO, as for a queue. */
    public String topic(String name) {
        Map<String, String> attributes = name.endsWith(".fifo") ? Map.of("FifoTopic", "true") : Map.of();
        return sns.createTopic(request -> request.name(name).attributes(attributes))
                .topicArn();
    }

    /** The URL of the queue, which is created if need be. */
    public String queue(String name) {
        try {
            return sqs.getQueueUrl(request -> request.queueName(name)).queueUrl();
        } catch (QueueDoesNotExistException missing) {
            Map<String, String> attributes = name.endsWith(".fifo") ? Map.of("FifoQueue", "true") : Map.of();
            return sqs.createQueue(request -> request.queueName(name).attributesWithStrings(attributes))
                    .queueUrl();
        }
    }

    public static String queueArn(String name) {
        return "arn:aws:sqs:" + REGION + ":123456789012:" + name;
    }

    /** Subscribes the queue to the topic, creating both, and returns the subscription's ARN. */
    public String subscribe(String topic, String queue, boolean raw) {
        queue(queue);
        String arn = sns.subscribe(request ->
                        request.topicArn(topic(topic)).protocol("sqs").endpoint(queueArn(queue)))
                .subscriptionArn();
        if (raw) {
            set(arn, "RawMessageDelivery", "true");
        }
        return arn;
    }

    public void set(String subscription, String attribute, String value) {
        sns.setSubscriptionAttributes(request ->
                request.subscriptionArn(subscription).attributeName(attribute).attributeValue(value));
    }

    /** The subscription's filter policy, or {@code {}}. */
    public String policy(String subscription) {
        return sns.getSubscriptionAttributes(request -> request.subscriptionArn(subscription))
                .attributes()
                .getOrDefault("FilterPolicy", "{}");
    }

    /** An attribute of a given type. Any other number is a {@code Number}, bytes are {@code Binary}, the rest text. */
    public record Typed(String type, String value) {}

    public void publish(String topic, List<? extends Map<String, ?>> messages) {
        publish(topic, "body", messages);
    }

    /** Publishes a message for each map of attributes. */
    public void publish(String topic, String body, List<? extends Map<String, ?>> messages) {
        String arn = topic(topic);
        for (int from = 0; from < messages.size(); from += BATCH) {
            List<PublishBatchRequestEntry> entries = new ArrayList<>();
            for (Map<String, ?> message : messages.subList(from, Math.min(from + BATCH, messages.size()))) {
                PublishBatchRequestEntry.Builder entry = PublishBatchRequestEntry.builder()
                        .id("e" + entries.size())
                        .message(body)
                        .messageAttributes(message.entrySet().stream()
                                .collect(Collectors.toMap(Map.Entry::getKey, each -> attribute(each.getValue()))));
                if (topic.endsWith(".fifo")) {
                    entry.messageGroupId("group").messageDeduplicationId(String.valueOf(message.get(Ledger.ID)));
                }
                entries.add(entry.build());
            }
            var failed = sns.publishBatch(request -> request.topicArn(arn).publishBatchRequestEntries(entries))
                    .failed();
            if (!failed.isEmpty()) {
                throw new IllegalStateException("Not published: " + failed);
            }
        }
    }

    private static software.amazon.awssdk.services.sns.model.MessageAttributeValue attribute(Object value) {
        var attribute = software.amazon.awssdk.services.sns.model.MessageAttributeValue.builder();
        if (value instanceof byte[] bytes) {
            return attribute
                    .dataType("Binary")
                    .binaryValue(SdkBytes.fromByteArray(bytes))
                    .build();
        }
        Typed typed = value instanceof Typed given
                ? given
                : new Typed(value instanceof Number ? "Number" : "String", value.toString());
        return attribute.dataType(typed.type()).stringValue(typed.value()).build();
    }

    /** Waits for this many messages, and deletes them. */
    public List<Message> take(String queue, int count) {
        String address = queue(queue);
        List<Message> taken = new ArrayList<>();
        org.awaitility.Awaitility.await()
                .pollDelay(Duration.ZERO)
                .atMost(Ledger.PATIENCE)
                .until(() -> {
                    for (Message message : sqs.receiveMessage(request -> request.queueUrl(address)
                                    .messageAttributeNames("All")
                                    .messageSystemAttributeNames(MessageSystemAttributeName.ALL))
                            .messages()) {
                        taken.add(message);
                        sqs.deleteMessage(request -> request.queueUrl(address).receiptHandle(message.receiptHandle()));
                    }
                    return taken.size() >= count;
                });
        return taken;
    }

    /** The messages in the queue, those in flight included. */
    public int depth(String queue) {
        Map<String, String> attributes = sqs.getQueueAttributes(
                        request -> request.queueUrl(queue(queue)).attributeNames(QueueAttributeName.ALL))
                .attributesAsStrings();
        return Integer.parseInt(requireNonNull(attributes.get("ApproximateNumberOfMessages")))
                + Integer.parseInt(requireNonNull(attributes.get("ApproximateNumberOfMessagesNotVisible")));
    }
}
