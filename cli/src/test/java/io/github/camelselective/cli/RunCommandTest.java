package io.github.camelselective.cli;

import static io.github.camelselective.cli.Invocation.selective;
import static io.github.camelselective.cli.Invocation.urlOf;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.github.camelselective.testkit.JmsBroker;
import io.github.camelselective.testkit.JmsClient;
import io.github.camelselective.testkit.Loopback;
import jakarta.jms.Message;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

class RunCommandTest {
    private static final String ORDER = "{\"headers\": {\"id\": \"a\", \"amount\": 150}, \"body\": \"first\"}\n";

    @TempDir
    Path folder;

    private Path file(String name, String text) throws IOException {
        Files.createDirectories(folder.resolve(name).getParent());
        return Files.writeString(folder.resolve(name), text);
    }

    private Path route(String name, String from, String step) throws IOException {
        return file(name + ".yaml", """
                - route:
                    id: %s
                    from:
                      uri: %s
                      steps:
                        - %s
                """.formatted(Path.of(name).getFileName(), from, step));
    }

    private Invocation sendOne(Path routes, String to) throws IOException {
        return selective("run", routes, "--send", file("one.jsonl", ORDER), "--to", to, "--json");
    }

    @ParameterizedTest
    @ValueSource(strings = {"CITY.YAML", "city.v2.yml", "city.XML"})
    void readsYamlAndXmlAsUtf8WhateverThePlatformsCharset(String name) throws Exception {
        String route = name.matches("(?i).*xml") ? """
                <routes xmlns="http://camel.apache.org/schema/xml-io">
                  <route id="city"><from uri="selective:direct:in?sql=city = 'Zürich'"/><to uri="log:out"/></route>
                </routes>
                """ : """
                - route:
                    id: city
                    from:
                      uri: selective:direct:in
                      parameters:
                        sql: RAW(city = 'Zürich' OR city = '100%')
                      steps: [to: "log:out"]
                """;
        Path out = folder.resolve("out");
        Path err = folder.resolve("err");
        Process process = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-Dfile.encoding=US-ASCII",
                        "-cp",
                        System.getProperty("java.class.path"),
                        SelectiveCommand.class.getName(),
                        "run",
                        file(name, route).toString(),
                        "--send",
                        file("one.jsonl", "{\"headers\": {\"city\": \"Zürich\"}}")
                                .toString(),
                        "--to",
                        "direct:in",
                        "--json")
                .redirectOutput(out.toFile())
                .redirectError(err.toFile())
                .start();
        try {
            assertThat(process.waitFor(2, TimeUnit.MINUTES)).isTrue();
        } finally {
            process.destroyForcibly();
        }

        Invocation run = new Invocation(process.exitValue(), Files.readString(out), Files.readString(err));
        assertThat(run.succeeded().count("city", "selected")).isOne();
    }

    @ParameterizedTest
    @EnumSource
    void sendsTypedHeadersThroughRoutesOnANamedBroker(JmsBroker.Kind kind) throws Exception {
        Path routes = route("big", "selective:jms:topic:in?sql=amount > {{floor}}", "to: jms:queue:out");
        Path messages = file("orders.jsonl", ORDER + """
                {"headers": {"id": "b", "amount": 5}}
                {"headers": {"id": "c", "amount": "5"}}
                {"headers": {"id": "d", "amount": "150"}, "body": {"n": 1}}
                """);
        try (JmsBroker broker = kind.start();
                JmsClient client = new JmsClient(broker.connectionFactory())) {
            Invocation run = selective(
                            "run",
                            routes,
                            "--broker",
                            urlOf(broker),
                            "--property",
                            "floor=100",
                            "--send",
                            messages,
                            "--to",
                            "jms:topic:in",
                            "--json")
                    .succeeded();

            assertThat(run.json().get("sent").asInt()).isEqualTo(4);
            assertThat(run.count("big", "selected")).isEqualTo(2);
            assertThat(run.count("big", "skipped")).isEqualTo(1);
            List<Message> out = client.take("out", 2);
            assertThat(JmsClient.properties(out.get(0)))
                    .containsEntry("id", "a")
                    .containsEntry("amount", 150);
            assertThat(JmsClient.properties(out.get(1)))
                    .containsEntry("id", "d")
                    .containsEntry("amount", "150");
            assertThat(out.get(1).getBody(String.class)).isEqualTo("{\"n\":1}");
        }
    }

    @Test
    void sendsNothingWhenALaterLineIsBad() throws IOException {
        Path out = folder.resolve("out");
        Path routes = route("save", "direct:in", "to: file:" + out);

        selective("run", routes, "--send", file("bad.jsonl", ORDER + "{oops\n"), "--to", "direct:in")
                .assertRefused("bad.jsonl, line 2");

        assertThat(out).doesNotExist();
    }

    @Test
    void waitsForAPlainTopicRouteToSubscribe() throws IOException {
        Path out = folder.resolve("out");

        sendOne(route("save", "jms:topic:in", "to: file:" + out + "?fileName=body"), "jms:topic:in")
                .succeeded();

        assertThat(out.resolve("body")).hasContent("first");
    }

    @Test
    void findsARuleSetBesideARouteFileSavedOnWindows() throws IOException {
        file("app/rules.yaml", "rules: [{name: big, sql: amount > 100}]");
        Path routes = route("app/big", "selective:direct:in?ruleSet=file:rules.yaml&rule=big", "to: mock:out");
        Files.writeString(routes, Files.readString(routes).replace("\n", "\r\n"), StandardCharsets.UTF_16);

        assertThat(sendOne(routes, "direct:in").succeeded().count("big", "selected"))
                .isEqualTo(1);
    }

    @Test
    void refusesToGuessBetweenTwoRuleSetsOfOneName() throws IOException {
        file("a/rules.yaml", "rules: [{name: all}]");
        file("b/rules.yaml", "rules: [{name: all}]");
        Path first = route("a/one", "selective:direct:in?ruleSet=rules.yaml&rule=all", "to: mock:out");

        selective("run", first, route("b/two", "direct:other", "to: mock:out")).assertRefused("could be any of");
    }

    @Test
    void aFailedMessageIsAFinding() throws IOException {
        Path routes = route(
                "broken",
                "selective:jms:queue:in?maxDeliveries=2",
                "throwException: {exceptionType: java.lang.IllegalStateException, message: boom}");

        Invocation run = sendOne(routes, "jms:queue:in");

        assertThat(run.status()).isEqualTo(1);
        assertThat(run.count("broken", "failed")).isEqualTo(1);
    }

    @Test
    void routesThatNeverSettleAreAFinding() throws IOException {
        Path routes = route("busy", "timer:tick?period=20&delay=0", "to: log:tick?level=OFF");

        Invocation run =
                selective("run", routes, "--send", file("one.jsonl", ORDER), "--to", "mock:in", "--timeout", "0.2");

        assertThat(run.status()).isEqualTo(1);
        assertThat(run.out()).contains("Raise --timeout");
    }

    @Test
    void explainsMistakesInRoutes() throws IOException {
        selective("run", route("tw", "selective:jms:topic:in?sql=region = \"TW\"", "to: mock:out"))
                .assertRefused("route 'tw'", "^", "write 'TW'");
        selective("run", route("typo", "direct:in", "too: mock:out")).assertRefused("typo.yaml", "too");
        selective("run", route("far", "nosuch:in", "to: mock:out")).assertRefused("'far'", "nosuch");
        selective("run", route("lost", "selective:direct:in?ruleSet=file:gone.yaml&rule=a", "to: mock:out"))
                .assertRefused("gone.yaml");
        selective("run", file("empty.yaml", "")).assertRefused("empty.yaml");
        selective("run", folder.resolve("absent.yaml")).assertRefused("absent.yaml does not exist");
    }

    @Test
    void explainsMistakesInOptions() throws IOException {
        Path routes = route("ok", "direct:in", "to: mock:out");

        selective().assertRefused("--help");
        selective("run").assertRefused("ROUTES");
        selective("run", routes, "--to", "direct:in").assertRefused("--send and --to go together");
        selective("run", routes, "--settle", "0").assertRefused("--settle");
        selective("run", routes, "--broker", "localhost").assertRefused("activemq:tcp://HOST:PORT");
        sendOne(routes, "orders").assertRefused("--to is not an endpoint");
        sendOne(routes, "direct:nobody?block=false").assertRefused("one.jsonl, line 1", "sent before it: 0");
    }

    @Test
    void neverPrintsAPassword() throws IOException {
        Path routes = route("ok", "direct:in", "to: mock:out");
        String closed = Loopback.HOST + ":" + Loopback.freePort();

        assertThat(List.of(
                        selective("run", routes, "--broker", "tcp://" + closed, "--user", "me", "--password", "s3cret"),
                        selective("run", routes, "--broker", "tcp://" + closed + "?password=s3cret"),
                        selective("run", routes, "--broker", "activemq:tcp://" + closed + "?jms.password=s3cret"),
                        selective("run", routes, "--broker", "tcp://me:s3cret@" + closed),
                        selective("run", routes, "--pasword=s3cret")))
                .allSatisfy(run -> {
                    run.assertRefused("selective: ");
                    assertThat(run.err()).doesNotContain("s3cret");
                });
    }

    @Test
    @DisabledOnOs(value = OS.WINDOWS, disabledReason = "It cannot ask a process to stop")
    void printsTheCountsWhenToldToStop() throws Exception {
        Path routes = route("once", "selective:timer:once?repeatCount=1&delay=0", "to: log:ticked");
        Path out = folder.resolve("stdout");
        Path err = folder.resolve("stderr");
        Process process = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-cp",
                        System.getProperty("java.class.path"),
                        SelectiveCommand.class.getName(),
                        "run",
                        routes.toString(),
                        "--json")
                .redirectOutput(out.toFile())
                .redirectError(err.toFile())
                .start();
        try {
            await().atMost(Duration.ofMinutes(1))
                    .untilAsserted(() -> assertThat(err).content().contains("Ctrl-C", "ticked: "));
            process.destroy();

            assertThat(process.waitFor(1, TimeUnit.MINUTES)).isTrue();
            assertThat(new Invocation(0, Files.readString(out), "").count("once", "selected"))
                    .isEqualTo(1);
        } finally {
            process.destroyForcibly();
        }
    }
}
