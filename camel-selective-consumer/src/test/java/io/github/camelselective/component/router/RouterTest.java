package io.github.camelselective.component.router;

import static io.github.camelselective.Routes.refusal;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.camelselective.Routes;
import io.github.camelselective.component.SelectiveComponent;
import io.github.camelselective.component.router.RouterCounts.RuleCounts;
import io.github.camelselective.rules.Rule;
import io.github.camelselective.rules.RuleSet;
import io.github.camelselective.selector.Selector;
import io.github.camelselective.selector.UnreadableMessageException;
import io.github.camelselective.testkit.Ledger;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import org.apache.camel.component.mock.MockEndpoint;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RouterTest extends WithRouter {
    @Test
    void subscribingTwiceUnderOneNameLeavesOneRule() throws Exception {
        places("any", "big");
        router.subscribe("any", 9, EVERYTHING, "direct:any");
        router.subscribe("big", 1, Selector.parse("total > 100"), "direct:big");
        router.subscribe("big", 1, Selector.parse("total > 100"), "direct:big");

        assertThat(send(FIRST, 1, 500).getProperty(Router.RULE_PROPERTY)).isEqualTo("big");
        send(ALL, 2, 500);

        assertThat(arrivals).containsExactly("big:1", "big:2", "any:2");
        assertThat(router.counts().rules()).containsExactly(new RuleCounts("big", 2, 0), new RuleCounts("any", 1, 0));
    }

    @Test
    void tiesGoToTheRuleSetInItsOrderAndThenByName() throws Exception {
        places("z", "y");
        routes.context
                .getRegistry()
                .bind(
                        "rules",
                        RuleSet.of(
                                List.of(new Rule("z", EVERYTHING, "direct:z"), new Rule("y", EVERYTHING, "direct:y"))));
        routes.add(builder -> {
            builder.from(FIRST + "?ruleOrder=1").routeId("last").process(note("last"));
            builder.from(FIRST).routeId("c").process(note("c"));
            builder.from(FIRST).routeId("a").process(note("a"));
            builder.from(FIRST + "?ruleOrder=-1").routeId("urgent").process(note("urgent"));
        });
        router.subscribe("b", 0, EVERYTHING, note("b"));
        entry(ALL + "&ruleSet=#rules");

        send("direct:in", 1, 5);

        assertThat(arrivals).containsExactly("urgent:1", "z:1", "y:1", "a:1", "b:1", "c:1", "last:1");
    }

    @Test
    void aMessageThatNoRuleMatchesFailsNamingTheRouter() throws Exception {
        entry(FIRST);

        assertThat(send("direct:in", 1, 5).getException())
                .isInstanceOf(NoMatchingRuleException.class)
                .hasMessageContaining("router 'orders'");
        assertThat(router.counts().unmatched()).isEqualTo(1);
        assertThat(routes.counts("in").failed()).isEqualTo(1);
    }

    @Test
    void otherwiseTakesWhatNoRuleMatchesAndCanBeSetOnTheComponent() throws Exception {
        places("rest");
        routes.component().getRouting().setOtherwise("direct:rest");
        routes.component().getRouting().setMatch(MatchMode.ALL);
        router.subscribe("a", 0, Selector.parse("total > 100"), note("a"));
        router.subscribe("b", 0, Selector.parse("total > 100"), note("b"));
        entry(FIRST);

        send("direct:in", 1, 500);
        assertThat(send("direct:in", 2, 5).getException()).isNull();

        assertThat(arrivals).containsExactly("a:1", "b:1", "rest:2");
        assertThat(routes.counts("in").selected()).isEqualTo(1);
        assertThat(routes.counts("in").skipped()).isEqualTo(1);
    }

    @Test
    void theFirstMatchReplies() throws Exception {
        routes.add(builder -> builder.from(FIRST + "?sql=body.kind = 'quote'")
                .routeId("quotes")
                .delay(1)
                .asyncDelayed()
                .transform(builder.simple("from ${exchangeProperty.CamelSelectiveRule}")));

        assertThat(routes.template().requestBody(FIRST, "{\"kind\": \"quote\"}"))
                .isEqualTo("from quotes");
        assertThat(routes.counts("quotes").selected()).isEqualTo(1);
    }

    @Test
    void aBrokenBodyFailsOnlyWhenTheRoutingDependsOnIt() {
        router.subscribe("big", 1, Selector.parse("total > 100"), note("big"));
        router.subscribe("gold", 2, Selector.parse("total > 1 AND body.tier = 'gold'"), note("gold"));
        router.subscribe("rest", 3, EVERYTHING, note("rest"));
        BiFunction<String, Integer, Exception> failure = (uri, total) -> routes.template()
                .send(uri, exchange -> {
                    exchange.getIn().setHeaders(new HashMap<>(Map.of(Ledger.ID, total, "total", total)));
                    exchange.getIn().setBody("{broken");
                })
                .getException();

        assertThat(failure.apply(FIRST, 500)).isNull();
        assertThat(failure.apply(ALL, 0)).isNull();
        assertThat(failure.apply(FIRST, 50)).isInstanceOf(UnreadableMessageException.class);
        assertThat(failure.apply(ALL, 600)).isInstanceOf(UnreadableMessageException.class);

        assertThat(arrivals).containsExactly("big:500", "rest:0");
        assertThat(router.counts().unreadable()).isEqualTo(2);
    }

    @Test
    void aRuleNameBelongsToWhoeverAddedIt() throws Exception {
        routes.consume("big", FIRST);
        router.subscribe("mine", 0, EVERYTHING, note("mine"));

        assertThat(refusal(() -> router.subscribe("big", 0, EVERYTHING, "log:big")))
                .contains("already has a rule 'big', from a subscribing route");
        assertThat(refusal(() -> routes.consume("mine", FIRST))).contains("from a call of subscribe");
        assertThat(router.unsubscribe("big")).isFalse();
        assertThat(ruleNames()).containsExactly("big", "mine");
    }

    @Test
    void rulesCanBeAddedBeforeTheContextStarts() {
        try (Routes early = new Routes(context -> context.getComponent("selective", SelectiveComponent.class)
                .router("orders")
                .subscribe("all", 0, EVERYTHING, "mock:all"))) {
            early.send(FIRST, Map.of());

            assertThat(early.context.getEndpoint("mock:all", MockEndpoint.class).getReceivedCounter())
                    .isEqualTo(1);
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            to   | router:orders?sql=a = 1            | Sending to a router has no option sql
            to   | router:orders?macth=all            | has no option macth
            to   | router:orders?match=some           | one of first, all
            to   | router:orders?ruleSetRefresh=5s    | Set ruleSet too
            to   | router:orders?ruleSet=#noTo        | Rule 'tw' of
            to   | router:orders?ruleSet=missing.yaml | Cannot read the rule set missing.yaml
            to   | router:orders?otherwise=nosuch:x   | nosuch
            to   | router:orders?otherwise=selective:router:orders | to itself
            to   | router                             | cannot name a router
            to   | filter:f?otherwise=log:x           | Only a router has the option otherwise
            from | router:orders?match=all            | Subscribing to a router has no option match
            from | router:orders?sql=a = = 1          | Invalid sql in route 'r'
            from | direct:a?ruleOrder=1               | delegate.ruleOrder
            """)
    void aMistakeStopsTheStart(String use, String uri, String expected) {
        routes.ruleSet("noTo", "tw", "region = 'TW'");

        assertThat(refusal(() -> routes.add(builder -> builder.from(use.equals("to") ? "direct:a" : "selective:" + uri)
                        .routeId("r")
                        .to(use.equals("to") ? "selective:" + uri : "log:a"))))
                .contains(expected);
        assertThat(ruleNames()).isEmpty();
    }

    @Test
    void aDestinationsExchangePatternApplies() throws Exception {
        routes.add(builder -> builder.from("direct:oneWay").setBody(builder.simple("${exchange.pattern}")));
        router.subscribe("any", 0, EVERYTHING, "direct:oneWay?exchangePattern=InOnly");

        assertThat(routes.template().requestBody(FIRST, "request", String.class))
                .isEqualTo("InOnly");
    }

    @Test
    void aSecondEndpointThatDisagreesWithTheRuleSetIsRefused() throws Exception {
        routes.context.getRegistry().bind("table", RuleSet.of(List.of(new Rule("any", EVERYTHING, "log:any"))));
        entry(FIRST + "?ruleSet=#table");

        assertThat(Routes.refusal(() -> routes.add(
                        builder -> builder.from("direct:second").to(FIRST + "?ruleSet=#table&tagHeader=kind"))))
                .contains("tagHeader=kind disagrees");
    }
}
