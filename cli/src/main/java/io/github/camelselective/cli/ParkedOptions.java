package io.github.camelselective.cli;

import io.github.camelselective.component.SelectiveEndpoint;
import io.github.camelselective.guard.ParkReason;
import io.github.camelselective.selector.Selector;
import io.github.camelselective.selector.text.Names;
import io.github.camelselective.transport.ParkedQuery;
import io.github.camelselective.transport.Parking;
import java.io.PrintWriter;
import java.util.LinkedHashMap;
import java.util.Map;
import org.apache.camel.CamelContext;
import org.apache.camel.impl.DefaultCamelContext;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The options that say which parked messages a command is about. */
final class ParkedOptions {
    private static final String SCHEME = "selective:";

    interface Action<T> {
        T on(Parking lot, ParkedQuery query) throws Exception;
    }

    @Parameters(paramLabel = "URI", description = "The consumer's endpoint, such as selective:jms:queue:orders.")
    private String uri = "";

    @Option(names = "--reason", paramLabel = "REASON", description = "unclaimed or failed. Default: both.")
    private @Nullable ParkReason reason;

    @Option(names = "--tags", paramLabel = "TAGS", description = "Only messages that match this tag expression.")
    private @Nullable String tags;

    @Option(names = "--sql", paramLabel = "SQL", description = "Only messages that match this predicate.")
    private @Nullable String sql;

    @Option(names = "--tag-header", paramLabel = "NAME", description = "The header that holds the tag. Default: tag.")
    private String tagHeader = "tag";

    @Option(names = "--limit", paramLabel = "N", description = "At most this many messages.")
    private long limit = Long.MAX_VALUE;

    @Option(names = "--property", paramLabel = "KEY=VALUE", description = "A value for {{KEY}} in the URI.")
    private Map<String, String> properties = new LinkedHashMap<>();

    @Mixin
    private BrokerOptions brokerOptions = new BrokerOptions();

    /** A shell variable that is not set would otherwise have every message replayed. */
    private static void refuseBlank(String flag, @Nullable String value) {
        if (value != null && Names.isBlank(value)) {
            throw new InputException(flag + " is blank. To take every message, leave it out.");
        }
    }

    /** Connects, and stays connected while the action runs. */
    <T> T apply(PrintWriter err, Action<T> action) throws Exception {
        if (limit < 1) {
            throw new InputException("--limit is " + limit + ". Give 1 or more, or leave it out.");
        }
        refuseBlank("--sql", sql);
        refuseBlank("--tags", tags);
        Selector selector = Selector.parse(tags, sql, tagHeader, false);
        selector.warnings().forEach(warning -> err.println("Warning: " + warning));
        try (Broker broker = brokerOptions.connect();
                DefaultCamelContext context = new DefaultCamelContext()) {
            broker.addComponentTo(context);
            properties.forEach(context.getPropertiesComponent()::addOverrideProperty);
            String wrapped = uri.startsWith(SCHEME) ? uri.substring(SCHEME.length()) : uri;
            requireTheBrokersComponent(context, wrapped);
            context.start();
            SelectiveEndpoint endpoint = context.getEndpoint(SCHEME + wrapped, SelectiveEndpoint.class);
            return action.on(endpoint.parking(), new ParkedQuery(reason, selector, limit));
        }
    }

    /** Any other component would look for a broker by its own defaults, and not at {@code --broker}. */
    private static void requireTheBrokersComponent(CamelContext context, String wrapped) {
        String scheme = context.resolvePropertyPlaceholders(wrapped).split(":", 2)[0];
        if (context.hasComponent(scheme) == null) {
            throw new InputException("The URI does not fit --broker. Give the consumer's endpoint: "
                    + "selective:jms:queue:NAME for Artemis and Classic, whatever the application calls its JMS "
                    + "component, or selective:spring-rabbitmq:EXCHANGE?queues=NAME for RabbitMQ. "
                    + "Other brokers have no 'parked'.");
        }
    }
}
