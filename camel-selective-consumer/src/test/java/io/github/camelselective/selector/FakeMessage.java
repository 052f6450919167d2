package io.github.camelselective.selector;

import io.github.camelselective.selector.eval.JsonBody;
import java.util.Map;

/** A message whose body is read as the transports read one, and which counts those reads. */
final class FakeMessage implements MessageView {
    private final Map<String, ?> headers;
    private final Object body;
    private int bodyReads;

    FakeMessage(Map<String, ?> headers, Object body) {
        this.headers = headers;
        this.body = body;
    }

    @Override
    public Object header(String name) {
        return headers.get(name);
    }

    @Override
    public Object body() {
        bodyReads++;
        return JsonBody.read(body);
    }

    int bodyReads() {
        return bodyReads;
    }
}
