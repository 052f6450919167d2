package io.github.camelselective.component;

import static io.github.camelselective.Routes.refusal;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.github.camelselective.Routes;
import io.github.camelselective.testkit.JmsBroker;
import io.github.camelselective.testkit.Ledger;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.camel.component.mock.MockEndpoint;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A selector reaches the parser as it was typed, in every place and spelling, or the start is refused. */
class SelectorTextTest {
    private static final List<String> TEXTS = List.of(
            "+886",
            "%41",
            "100%25",
            "100%",
            "R&D",
            "a&b=c",
            "#1",
            ")",
            ")&x=(",
            ") %41",
            "}",
            "?",
            "台北",
            "it's",
            "a  b",
            "two\nlines",
            "RAW(x)");

    private final Routes routes = new Routes();

    @AfterEach
    void stop() {
        routes.close();
    }

    enum Form {
        JAVA,
        JAVA_PLACEHOLDER,
        YAML_INLINE,
        YAML_PARAMETERS,
        YAML_PARAMETERS_PLACEHOLDER
    }

    static Stream<Arguments> forms() {
        return Stream.of(Form.values())
                .flatMap(form -> Stream.of("%s", "RAW(%s)", "RAW{%s}")
                        // Camel's placeholder syntax cannot stand inside braces.
                        .filter(wrapping -> !(form.name().endsWith("PLACEHOLDER") && wrapping.contains("{")))
                        .map(wrapping -> Arguments.of(form, wrapping)));
    }

    @ParameterizedTest
    @MethodSource("forms")
    void textArrivesAsTypedInFromAndTo(Form form, String wrapping) throws Exception {
        for (int i = 0; i < TEXTS.size(); i++) {
            String text = TEXTS.get(i);
            String id = "r" + i;
            String sql = "p = '" + text.replace("'", "''") + "' AND NOT\n  urgent";
            routes.property(id, sql);
            String value = wrapping.formatted(form.name().endsWith("PLACEHOLDER") ? "{{" + id + "}}" : sql);
            add(form, id, value);

            routes.send("direct:" + id, Map.of("p", "other", "urgent", false));
            routes.send("direct:" + id, Map.of("p", text, "urgent", false));

            assertThat(routes.context
                            .getEndpoint("mock:" + id, MockEndpoint.class)
                            .getReceivedExchanges())
                    .as(text)
                    .map(exchange -> exchange.getIn().getHeader("p"))
                    .containsExactly(text);
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"JAVA", "YAML_INLINE", "YAML_PARAMETERS"})
    void pastedSpacesSeparateWordsAndSurviveInALiteral(Form form) throws Exception {
        add(form, "a", "p\u00A0=\u3000'東京\u3000都'\u202FOR p = '100%25'");

        for (String p : List.of("東京 都", "東京\u3000都", "100%25")) {
            routes.send("direct:a", Map.of("p", p));
        }

        assertThat(routes.context.getEndpoint("mock:a", MockEndpoint.class).getReceivedExchanges())
                .map(exchange -> exchange.getIn().getHeader("p"))
                .containsExactly("東京\u3000都", "100%25");
    }

    private void add(Form form, String id, String sql) throws Exception {
        String from = "selective:direct:" + id;
        String to = "selective:mock:" + id;
        switch (form) {
            case JAVA, JAVA_PLACEHOLDER ->
                routes.add(builder ->
                        builder.from(from + "?sql=" + sql + "&timeout=5").to(to + "?sql=" + sql));
            case YAML_INLINE ->
                routes.addYaml("- from: {uri: %s, steps: [to: %s]}"
                        .formatted(json(from + "?sql=" + sql + "&timeout=5"), json(to + "?sql=" + sql)));
            default ->
                routes.addYaml(
                        "- from: {uri: %s, parameters: {sql: %s, timeout: 5}, steps: [to: {uri: %s, parameters: {sql: %s}}]}"
                                .formatted(json(from), json(sql), json(to), json(sql)));
        }
    }

    private static String json(String text) throws Exception {
        return new com.fasterxml.jackson.databind.ObjectMapper().writeValueAsString(text);
    }

    @ParameterizedTest
    @ValueSource(strings = {"#property:folder", "{{folder}}"})
    void aBackslashAtTheEndOfAPropertySurvives(String reference) throws Exception {
        routes.property("folder", "p = 'C:\\'");
        routes.consume("a", "selective:direct:java?sql=" + reference);
        routes.consume("b", "direct:out");
        routes.addYaml("- from: {uri: 'selective:direct:yaml', parameters: {sql: %s}, steps: [to: 'direct:out']}"
                .formatted(json(reference)));

        for (String uri : List.of("direct:java", "direct:yaml")) {
            routes.send(uri, routes.ledger.expect(Ledger.NOWHERE, Map.of("p", "C:")));
            routes.send(uri, routes.ledger.expect(uri.endsWith("java") ? "a" : "b", Map.of("p", "C:\\")));
        }

        routes.ledger.assertBalanced();
    }

    @Test
    void urisThatCamelNormalizesAlikeStayApart() throws Exception {
        routes.add(builder -> builder.from("direct:in")
                .to("selective:mock:out?sql=p = ' 886'")
                .to("selective:mock:out?sql=p = '+886'"));

        routes.send("direct:in", Map.of("p", "+886"));
        routes.send("selective:mock:out?sql=p = 'A'", Map.of("p", "%41"));
        routes.send("selective:mock:out?sql=p = '%41'", Map.of("p", "%41"));

        assertThat(routes.context.getEndpoint("mock:out", MockEndpoint.class).getReceivedCounter())
                .isEqualTo(2);
    }

    @Test
    void aTemplateDoesNotFillTheEndpointRegistry() {
        for (int i = 0; i < 50; i++) {
            routes.send("selective:mock:out?tags=paid", Map.of("tag", "paid"));
        }

        assertThat(routes.context.getEndpointRegistry().size()).isLessThan(5);
        assertThat(routes.component().counts())
                .singleElement()
                .extracting("selected")
                .isEqualTo(50L);
    }

    @Test
    void aUriMayBeLaidOutOnSeveralLinesAndHaveOptionalPlaceholders() throws Exception {
        routes.consume("a", """
                selective:direct:in
                    ?tags=c++ || R&D
                    &tagHeader={{?unset}}
                    &sql=NOT
                        urgent
                    &timeout=5
                """);

        routes.send("direct:in", routes.ledger.expect("a", Map.of("tag", "c++", "urgent", false)));
        routes.send("direct:in", routes.ledger.expect("a", Map.of("tag", "R&D", "urgent", false)));

        routes.ledger.assertBalanced();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "sql=#property:phone",
                "sql=RAW(p = '+886%41')",
                "sql=RAW{p IN ('x') OR p = '+886%41'}",
                "tags=a || b",
                "sql=RAW(p\u00A0= '+886%41')"
            })
    void aDynamicUriWorksWhereItsTextSurvives(String option) throws Exception {
        routes.property("phone", "p = '+886%41'");
        routes.add(builder -> builder.from("direct:in").toD("selective:mock:out?" + option));

        routes.send("direct:in", Map.of("p", "+886%41", "tag", "b"));
        routes.send("direct:in", Map.of("p", " 886A"));

        assertThat(routes.context.getEndpoint("mock:out", MockEndpoint.class).getReceivedExchanges())
                .map(exchange -> exchange.getIn().getHeader("p"))
                .containsExactly("+886%41");
    }

    static Stream<Arguments> fragile() {
        return Stream.of(
                Arguments.of("sql=p = '+886'", Map.of("p", "+886"), Map.of("p", " 886")),
                Arguments.of("sql=RAW(p IN ('x') OR p = '%41')", Map.of("p", "%41"), Map.of("p", "A")),
                Arguments.of(
                        "sql=RAW(a AND NOT\nurgent)",
                        Map.of("a", true, "urgent", false),
                        Map.of("a", true, "NOTurgent", true)),
                Arguments.of("tags=c++", Map.of("tag", "c++"), Map.of("tag", "c")));
    }

    /** From 4.22, Camel hands over more of a dynamic URI intact. */
    @ParameterizedTest
    @MethodSource("fragile")
    void aDynamicUriIsRefusedWhereCamelHasDestroyedItsText(
            String option, Map<String, Object> meant, Map<String, Object> misread) throws Exception {
        routes.add(builder -> builder.from("direct:in").toD("selective:mock:out?" + option));
        MockEndpoint out = routes.context.getEndpoint("mock:out", MockEndpoint.class);

        if (catchThrowable(() -> routes.send("direct:in", misread)) != null) {
            assertThat(refusal(() -> routes.send("direct:in", meant))).contains("=#property:key");
        } else {
            assertThat(out.getReceivedCounter()).as("misread").isZero();
            routes.send("direct:in", meant);
            assertThat(out.getReceivedCounter()).isOne();
        }
    }

    @Test
    void aStrayAmpersandOrQuoteGetsTheParsersHintWithoutTheSecretsBehindIt() {
        assertThat(refusal(() -> routes.consume("a", "selective:direct:in?sql=a = 1 &&b=2")))
                .contains("Invalid sql", "AND");
        assertThat(refusal(() -> routes.consume("b", "selective:direct:in?sql=a = 'x&password=s3cret")))
                .contains("Invalid sql")
                .doesNotContain("s3cret");
    }

    @ParameterizedTest
    @ValueSource(strings = {"s3c+ret", "a&b=c", "p%41ss", "100%25)", "x)&y"})
    void aSecretArrivesIntact(String secret) throws Exception {
        // The factory is never asked for a connection, as the route does not start.
        routes.context.addComponent(
                "jms",
                org.apache.camel.component.jms.JmsComponent.jmsComponent(
                        JmsBroker.Kind.CLASSIC.connectionFactory("tcp://127.0.0.1:1")));
        routes.addYaml("""
                - route:
                    id: a
                    autoStartup: false
                    from:
                      uri: selective:jms:topic:orders
                      parameters: {username: kim, password: %s, tags: paid}
                      steps: [to: "log:x"]
                """.formatted(json(secret)));

        SelectiveEndpoint endpoint =
                (SelectiveEndpoint) routes.context.getRoute("a").getEndpoint();

        assertThat(((org.apache.camel.component.jms.JmsEndpoint) endpoint.getEndpoint())
                        .getConfiguration()
                        .getPassword())
                .isEqualTo(secret);
        assertThat(endpoint.toString()).doesNotContain(secret).doesNotContain(secret.substring(secret.length() - 3));
    }
}
