package io.github.camelselective.transport.memory;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.github.camelselective.transport.ChannelKind;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.BlockingQueue;
import org.apache.camel.CamelContext;
import org.apache.camel.Exchange;
import org.apache.camel.ProducerTemplate;
import org.apache.camel.component.stub.StubEndpoint;

/** The queues of camel-stub in the context that was set up last. */
final class MemoryKind implements ChannelKind {
    private final int threads;
    private CamelContext context;

    MemoryKind(int threads) {
        this.threads = threads;
    }

    @Override
    public void install(CamelContext context) {
        this.context = context;
    }

    @Override
    public String uri(String name) {
        return "selective:stub:" + name + "?concurrentConsumers=" + threads + "&";
    }

    StubEndpoint endpoint(String name) {
        return context.getEndpoint("stub:" + name, StubEndpoint.class);
    }

    BlockingQueue<Exchange> queue(String name) {
        return endpoint(name).getQueue();
    }

    void publish(String name, List<? extends Map<String, ?>> messages) throws Exception {
        publish(name, "body".getBytes(UTF_8), messages);
    }

    @Override
    public void publish(String name, byte[] body, List<? extends Map<String, ?>> messages) throws Exception {
        try (ProducerTemplate template = context.createProducerTemplate()) {
            messages.forEach(
                    headers -> template.sendBodyAndHeaders("stub:" + name, body.clone(), new HashMap<>(headers)));
        }
    }

    @Override
    public List<Copy> parked(String name) {
        return queue(name + ".failed").stream()
                .map(exchange -> {
                    Map<String, String> headers = new HashMap<>();
                    exchange.getIn().getHeaders().forEach((header, value) -> headers.put(header, "" + value));
                    return new Copy(headers, exchange.getIn().getBody(byte[].class));
                })
                .toList();
    }

    @Override
    public boolean isSerial() {
        return threads == 1;
    }

    @Override
    public boolean canBePolled() {
        return true;
    }
}
