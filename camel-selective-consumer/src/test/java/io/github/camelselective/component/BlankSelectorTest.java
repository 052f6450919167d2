package io.github.camelselective.component;

import static io.github.camelselective.Routes.refusal;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.camelselective.Routes;
import io.github.camelselective.rules.RuleSet;
import io.github.camelselective.testkit.JmsBroker;
import java.io.StringReader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.apache.camel.component.jms.JmsComponent;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** An endpoint selects everything only when its author said so. */
class BlankSelectorTest {
    private static final String QUEUE = "selective:jms:queue:orders";

    private final Routes routes = new Routes(context -> {
        context.getPropertiesComponent().addOverrideProperty("empty", "");
        context.getPropertiesComponent().addOverrideProperty("spaces", " \u00A0");
        // The factory is never asked for a connection, as no route on it starts.
        context.addComponent(
                "jms", JmsComponent.jmsComponent(JmsBroker.Kind.CLASSIC.connectionFactory("tcp://127.0.0.1:1")));
    });

    @AfterEach
    void stop() {
        routes.close();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "sql=",
                "sql",
                "tags=",
                "rule=",
                "tags=paid&sql= ",
                "sql=RAW()",
                "sql=\u3000",
                "sql={{empty}}",
                "sql={{unset:}}",
                "sql=#property:empty",
                "tags=#property:spaces",
                "sql={{?unset}}",
                "sql=RAW({{?unset}})",
                "tags={{?unset}}",
                "tags=paid || {{?unset}}",
                "rule={{?unset}}"
            })
    void refusesABlankOptionWhereverItSelects(String option) {
        for (String from : new String[] {"selective:direct:in?", "selective:router:r?"}) {
            assertThat(refusal(() -> routes.consume("a", from + option))).contains("tags=*", "sql=TRUE");
        }
        for (String to : new String[] {"selective:mock:out?", "selective:filter:f?"}) {
            assertThat(refusal(() ->
                            routes.add(builder -> builder.from("direct:in").to(to + option))))
                    .contains("tags=*", "sql=TRUE");
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"sql=", "sql={{empty}}", "sql={{?unset}}", "tags={{?unset}}"})
    void refusesABlankOptionOfADynamicUri(String option) {
        assertThat(refusal(() -> {
                    routes.add(builder -> builder.from("direct:in").toD("selective:mock:out?" + option));
                    routes.send("direct:in", Map.of());
                }))
                .contains("sql=TRUE");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "sql: #property:orders.sql",
                "tags:",
                "rule:",
                "sql: ''",
                "sql: ~",
                "tags: null",
                "sql: '{{empty}}'",
                "sql: '{{?unset}}'"
            })
    void refusesABlankParameterInYaml(String parameter) {
        assertThat(refusal(() -> routes.addYaml("""
                        - from:
                            uri: selective:direct:in
                            parameters:
                              %s
                            steps: [to: "mock:out"]
                        """.formatted(parameter)))).contains("is blank", "sql=TRUE");
    }

    @ParameterizedTest
    @ValueSource(strings = {" ", "{{empty}}", "{{?unset}}"})
    void refusesABlankPredicateOfTheLanguage(String sql) {
        assertThat(refusal(() -> routes.add(builder -> builder.from("direct:in")
                        .filter()
                        .language("selective", sql)
                        .to("mock:out"))))
                .contains("is blank", "TRUE");
    }

    @ParameterizedTest
    @ValueSource(strings = {"sql: ''", "tags: ' '", "sql: >-\n"})
    void aRuleFileWithABlankSelectorOpensWithAWarningButStartsNoRoute(String key, @TempDir Path folder)
            throws Exception {
        String yaml = "rules:\n  - name: all\n    to: mock:out\n    " + key;
        String option = "ruleSet=file:" + Files.writeString(folder.resolve("rules.yaml"), yaml);

        assertThat(RuleSet.read(new StringReader(yaml), "rules.yaml").warnings())
                .singleElement()
                .asString()
                .contains("line 4", "is blank");
        assertThat(refusal(() -> routes.consume("a", "selective:direct:in?rule=all&" + option)))
                .contains("line 4", "is blank", "sql: TRUE");
        assertThat(refusal(() -> routes.add(builder -> builder.from("direct:in").to("selective:router:r?" + option))))
                .contains("line 4", "is blank");
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "?tags=*", "?sql=TRUE", "?sql={{unset:TRUE}}"})
    void selectsEverythingWhenToldTo(String options) throws Exception {
        routes.consume("a", "selective:direct:in" + options);

        routes.send("direct:in", routes.ledger.expect("a", Map.of()));

        routes.ledger.assertBalanced();
    }

    @Test
    void aConsumerOfASharedQueueMustNameOneOfTheComponentsRules() {
        routes.ruleSet("regions", "tw", "region = 'TW'", "jp", "region = 'JP'");
        routes.component().getConfiguration().setRuleSet("#regions");
        routes.start();

        assertThat(refusal(() -> routes.plan(QUEUE))).contains("tw, jp", "sql=TRUE");
        for (String option : new String[] {"rule=tw", "sql=TRUE", "tags=paid"}) {
            assertThat(routes.plan(QUEUE + "?" + option).shared()).isTrue();
        }
        assertThat(routes.plan("selective:jms:topic:orders").shared()).isFalse();
    }
}
