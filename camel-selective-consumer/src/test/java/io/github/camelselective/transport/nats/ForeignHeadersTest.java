package io.github.camelselective.transport.nats;

import static io.github.camelselective.Routes.await;
import static io.github.camelselective.testkit.Ledger.NOWHERE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.camelselective.testkit.Ledger;
import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.net.InetAddress;
import java.net.Socket;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Headers and subjects that other clients send and the server passes on, but that jnats neither sends nor reads. */
class ForeignHeadersTest extends OnNats {
    /** Longer than the client's buffer, and made of what looks like the start of a message. */
    private static final String BODY = "HMSG a 1 5 5\r\n".repeat(6_000);

    @BeforeEach
    void addStream() throws Exception {
        server.addStream(name, name + ".>");
    }

    private void publish(String place, String firstLines) throws Exception {
        publish(place, "TW.paid", firstLines);
    }

    private void publish(String place, String tokens, String firstLines) throws Exception {
        String headers =
                firstLines + "\r\nid: " + ledger.expect(place, Map.of()).get(Ledger.ID) + "\r\n\r\n";
        int size = headers.getBytes(UTF_8).length;
        String text = "CONNECT {\"headers\":true}\r\nHPUB " + name + "." + tokens + " " + size + " "
                + (size + BODY.length()) + "\r\n" + headers + BODY + "\r\nPING\r\n";
        try (Socket socket = new Socket(InetAddress.getLoopbackAddress(), server.port());
                BufferedReader answers = new BufferedReader(new InputStreamReader(socket.getInputStream(), UTF_8))) {
            socket.getOutputStream().write(text.getBytes(UTF_8));
            assertThat(answers.lines().anyMatch("PONG"::equals)).isTrue();
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"core", "pullSubscription=true&", "pullSubscription=false&"})
    void areReadAndHoldNothingUp(String mode) throws Exception {
        List<Object> cities = new CopyOnWriteArrayList<>();
        String uri = mode.equals("core") ? core() : jetStream() + mode;
        routes.consume("a", uri + "sql=city IN ('Zürich', 'Bern')", exchange -> {
            assertThat(exchange.getIn().getBody(String.class)).isEqualTo(BODY);
            cities.add(exchange.getIn().getHeader("city"));
        });

        publish("a", "NATS/1.0\r\ncity: Zürich");
        publish(NOWHERE, "NATS/1.0\r\ncity: Genève");
        publish(NOWHERE, "NATS/1.0\r\ncity: Bern\r\ncity: Zürich");
        publish("a", "NATS/1.0\r\n名 前: x\r\nno colon\r\ncity: Bern");
        publish("a", "NATS/1.0 404 No Messages\r\ncity: Bern");
        publish("a", "NATS/1.0\r\nselectiveRawHeader: %\r\ncity: Bern");

        assertAllArrive("a");
        assertThat(cities).containsExactly("Zürich", "Bern", "Bern", "Bern");
    }

    @Test
    void aTokenThatHoldsAWildcardIsParkedEscaped() throws Exception {
        routes.consume("a", jetStream() + "maxDeliveries=1&sql=body.total > 1");

        publish(NOWHERE, "a*b.c>d", "NATS/1.0");

        await().until(() -> routes.counts("a").failed() == 1);
        var copy = server.streams().getMessage(name + "_failed", 1);
        assertThat(copy.getSubject()).endsWith("." + name + ".a%2Ab.c%3Ed");
        assertThat(copy.getHeaders().getFirst("selectiveSubject")).isEqualTo(name + ".a*b.c%3Ed");
    }

    @Test
    void surviveParking() throws Exception {
        routes.consume("parked", "selective:nats:selective.failed." + name + ".>?" + PATIENT + "sql=city = 'Zürich'");
        routes.consume("a", jetStream() + "maxDeliveries=1", exchange -> {
            throw new IllegalStateException("no");
        });

        publish("parked", "NATS/1.0\r\ncity: Zürich");

        assertAllArrive("parked");
        await().until(() -> routes.counts("a").failed() == 1);
    }
}
