package io.github.camelselective.component;

import static io.github.camelselective.Routes.await;
import static io.github.camelselective.Routes.refusal;
import static io.github.camelselective.testkit.Ledger.NOWHERE;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.camelselective.Routes;
import io.github.camelselective.selector.UnreadableMessageException;
import io.github.camelselective.testkit.Ledger;
import io.github.camelselective.transport.ChannelMode;
import java.io.ByteArrayInputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import org.apache.camel.support.PropertyBindingSupport;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The consumer, the filters and the language on Camel's core components. */
class EndpointsTest {
    private final Routes routes = new Routes();
    private final Ledger ledger = routes.ledger;

    @AfterEach
    void stop() {
        routes.close();
    }

    @Test
    void aFilterStopsWhatItDoesNotSelectAndCountsIt() throws Exception {
        routes.consume("discarded", "direct:discarded");
        routes.add(builder -> builder.from("direct:in")
                .routeId("a")
                .to("selective:filter:paid?tags=paid&discardTo=direct:discarded")
                .process(routes.recordAs("a")));

        routes.send("direct:in", ledger.expect("a", Map.of("TAG", "paid")));
        routes.send("direct:in", ledger.expect("discarded", Map.of("tag", "created")));

        ledger.assertBalanced();
        assertThat(routes.counts("a")).isEqualTo(new EndpointCounts("a", "selective:filter:paid", 1, 1, 0, 0, 0, 0));
        routes.remove("a");
        assertThat(routes.component().counts()).isEmpty();
        assertThat(routes.context.getEndpoints()).noneMatch(SelectiveEndpoint.class::isInstance);
    }

    @Test
    void aWrappedProducerGetsOnlyMatchesAndTheRouteGoesOn() throws Exception {
        routes.add(builder -> {
            builder.from("direct:large").setBody(builder.constant("reply"));
            builder.from("direct:in")
                    .to("selective:direct:large?sql=amount > 100")
                    .setBody(builder.body().append("!"));
        });

        assertThat(routes.template().requestBodyAndHeader("direct:in", "request", "amount", "150"))
                .isEqualTo("reply!");
        assertThat(routes.template().requestBodyAndHeader("direct:in", "request", "amount", 50))
                .isEqualTo("request!");
    }

    @Test
    void aFailureOfDiscardToIsNotHidden() throws Exception {
        routes.add(builder -> builder.from("direct:full").throwException(new IllegalStateException("full")));
        routes.consume("a", "selective:direct:in?tags=paid&discardTo=direct:full");

        assertThat(refusal(() -> routes.send("direct:in", Map.of()))).contains("full");
        assertThat(routes.counts("a")).extracting("skipped", "failed").containsExactly(0L, 1L);
    }

    @Test
    void theLanguageWorksInChoiceWithTheComponentsDefaultsAndReadsAStreamOnce() throws Exception {
        // Camel Main names the configurer too. Camel 4.14 binds nothing without it.
        PropertyBindingSupport.build()
                .withConfigurer(routes.component().getComponentPropertyConfigurer())
                .withMandatory(true)
                .bind(routes.context, routes.component(), "tagHeader", "kind");
        routes.add(builder -> builder.from("direct:in")
                .noStreamCaching()
                .choice()
                .when()
                .language("selective", "body.total < 10")
                .setBody(builder.constant("small"))
                .when()
                .language("selective", "TAGS = 'order' AND body.items[0].sku = 'A'")
                .convertBodyTo(String.class)
                .otherwise()
                .setBody(builder.constant("other")));
        String json = "{\"total\": 50, \"items\": [{\"sku\": \"A\"}]}";

        Object reply = routes.template()
                .requestBodyAndHeader(
                        "direct:in", new ByteArrayInputStream(json.getBytes(StandardCharsets.UTF_8)), "kind", "order");

        assertThat(reply).isEqualTo(json);
        assertThat(refusal(() -> routes.add(builder -> builder.from("direct:bad")
                        .routeId("bad")
                        .filter()
                        .language("selective", "a = NULL")
                        .stop())))
                .contains("Invalid sql in route 'bad'", "IS NULL");
    }

    @Test
    void anEndpointOverridesTheComponentsDefaults() throws Exception {
        routes.component().getConfiguration().setStrictTypes(true);
        routes.component().getConfiguration().setChannelMode(ChannelMode.OWN);
        routes.consume("strict", "selective:seda:strict?sql=n > 1");
        routes.consume("lenient", "selective:seda:lenient?sql=n > 1&strictTypes=false");

        routes.send("seda:strict", ledger.expect(NOWHERE, Map.of("n", "2")));
        routes.send("seda:strict", ledger.expect("strict", Map.of("n", 2)));
        routes.send("seda:lenient", ledger.expect("lenient", Map.of("n", "2")));

        ledger.await("strict", "lenient");
        ledger.assertBalanced();
    }

    @Test
    void anUnreadableBodyGoesToTheRoutesErrorHandlerAndNotToItsSteps() throws Exception {
        routes.add(builder -> {
            builder.onException(UnreadableMessageException.class).handled(true).process(routes.recordAs("handled"));
            builder.from("selective:direct:in?sql=vip OR body.total > 1")
                    .routeId("a")
                    .process(routes.recordAs("a"));
        });
        routes.consume("unhandled", "selective:direct:plain?sql=body.total > 1");

        routes.send("direct:in", ledger.expect("a", Map.of("vip", true)));
        routes.send("direct:in", ledger.expect("handled", Map.of()));

        assertThat(refusal(() -> routes.send("direct:plain", Map.of()))).contains("JSON");
        assertThat(refusal(() -> routes.send("selective:filter:f?sql=body.total > 1", Map.of())))
                .contains("JSON");
        ledger.assertBalanced();
        assertThat(routes.counts("a")).extracting("selected", "failed").containsExactly(1L, 1L);
    }

    @Test
    void consumesFilesByTheirBodies(@TempDir Path folder) throws Exception {
        Files.writeString(folder.resolve("small"), "{\"total\": 5}");
        Files.writeString(folder.resolve("large"), "{\"total\": 500}");

        routes.add(builder -> builder.from("selective:file:" + folder
                        + "?initialDelay=0&sql=body.total > 100&discardTo=file:" + folder + "/other")
                .routeId("a")
                .to("file:" + folder + "/wanted"));

        await().until(() -> routes.counts("a").selected() + routes.counts("a").skipped() == 2);
        assertThat(folder.resolve("wanted/large")).hasContent("{\"total\": 500}");
        assertThat(folder.resolve("other/small")).hasContent("{\"total\": 5}");
        await().until(() -> Files.exists(folder.resolve(".camel/small")) && !Files.exists(folder.resolve("small")));
    }

    @Test
    void aSkippedExchangeCompletesForItsSender() throws Exception {
        routes.consume("a", "selective:seda:in?channelMode=own&tags=paid&pollTimeout=20");

        assertThat(routes.template().requestBody("seda:in?timeout=20000", "unchanged"))
                .isEqualTo("unchanged");
    }

    @Test
    void aBridgedErrorOfTheWrappedConsumerReachesTheErrorHandler(@TempDir Path folder) throws Exception {
        CountDownLatch handled = new CountDownLatch(1);
        routes.add(builder -> {
            builder.onException(Exception.class).handled(true).process(exchange -> handled.countDown());
            builder.from("selective:file:" + folder + "/missing?autoCreate=false&directoryMustExist=true&initialDelay=0"
                            + "&bridgeErrorHandler=true&channelMode=own&tags=paid")
                    .routeId("a")
                    .stop();
        });

        await().until(() -> handled.getCount() == 0);
        assertThat(routes.counts("a").skipped()).isZero();
    }

    @Test
    void aTimerFiresAlsoWhenItsRouteIsAddedBeforeTheStart() throws Exception {
        CountDownLatch fired = new CountDownLatch(1);
        routes.consume("a", "selective:timer:t?delay=0&period=5&sql=absent IS NULL", exchange -> fired.countDown());

        await().until(() -> fired.getCount() == 0 && routes.counts("a").selected() > 0);
    }

    @Test
    void aGracefulStopDrainsTheWrappedConsumerWhichKnowsItsRoute() throws Exception {
        CountDownLatch release = new CountDownLatch(1);
        routes.consume("a", "selective:seda:in?channelMode=own&pollTimeout=20", exchange -> {
            assertThat(exchange.getFromRouteId()).isEqualTo("a");
            release.await();
        });
        ledger.expect(10, "a", Map.of()).forEach(headers -> routes.send("seda:in", headers));
        SelectiveConsumer consumer =
                (SelectiveConsumer) routes.context.getRoute("a").getConsumer();
        await().until(() -> consumer.getPendingExchangesSize() == 9);

        CompletableFuture<Void> stopped = CompletableFuture.runAsync(routes::close);
        await().until(routes.context::isStopping);
        release.countDown();
        stopped.join();

        ledger.assertBalanced();
    }

    @Test
    void theDelegatePrefixReachesTheWrappedEndpoint() {
        SelectiveEndpoint endpoint =
                routes.context.getEndpoint("selective:seda:in?delegate.size=7&tags=a", SelectiveEndpoint.class);

        assertThat(endpoint.getEndpoint().getEndpointUri()).isEqualTo("seda://in?size=7");
        assertThat(refusal(() -> routes.consume("a", "selective:direct:in?delegate.tags=x")))
                .contains("Unknown parameters=[{tags=x}]");
    }

    @Test
    void selectsByARuleFromAResourceOrABean(@TempDir Path folder) throws Exception {
        Path file = Files.writeString(
                folder.resolve("rules.yaml"), "tagHeader: kind\nrules:\n  - {name: paid, tags: paid}\n");
        routes.component().getConfiguration().setRuleSet("file:" + file);
        routes.ruleSet("bean", "tw", "region = 'TW'");
        routes.consume("file", "selective:direct:file?rule=paid&sql=n > 1");
        routes.consume("bean", "selective:direct:bean?ruleSet=#bean:bean&rule=tw");

        routes.send("direct:file", ledger.expect("file", Map.of("kind", "paid", "n", 2)));
        routes.send("direct:file", ledger.expect(NOWHERE, Map.of("kind", "paid", "n", 1)));
        routes.send("direct:bean", ledger.expect("bean", Map.of("region", "TW")));

        ledger.assertBalanced();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            selective:seda:in?tags=a                       | Set channelMode=own
            selective:seda:in?channelMode=shared           | is not one
            selective:direct:in?tags=a&pushdown=required   | no filter of its own
            selective:direct:in?tags=paid,shipped          | Invalid tags in route 'a'
            selective:direct:in?sql=#property:missing      | no property 'missing'
            selective:direct:in?tags=a&tags=b              | given twice
            selective:direct:in?strictTypes=yes            | Use true or false
            selective:direct:in?ruleSet=#missing&rule=a    | #name of a bean
            selective:filter:f                             | Use it in to()
            selective:jsm:queue:orders                     | no Camel component jsm
            """)
    void refusesToStart(String uri, String explanation) {
        assertThat(refusal(() -> routes.consume("a", uri))).contains(explanation);
    }

    @Test
    void refusesAFiltersUnknownOption() {
        assertThat(refusal(() -> routes.add(builder -> builder.from("direct:in").to("selective:filter:f?tag=paid"))))
                .contains("no option tag");
    }

    @Test
    void refusesDifferentSelectorsOnOneOwnChannel() throws Exception {
        routes.consume("a", "selective:seda:in?channelMode=own&tags=a");
        routes.consume("copy1", "selective:seda:all?multipleConsumers=true&channelMode=own&tags=a");
        routes.consume("copy2", "selective:seda:all?multipleConsumers=true&channelMode=own&tags=b");

        assertThat(refusal(() -> routes.consume("b", "selective:seda:in?channelMode=own&tags=b")))
                .contains("different selector");
        routes.remove("a");
        routes.consume("c", "selective:seda:in?channelMode=own&tags=c");
    }

    @Test
    void shipsCatalogMetadata() throws Exception {
        String json =
                ((org.apache.camel.CatalogCamelContext) routes.context).getComponentParameterJsonSchema("selective");

        assertThat(json).contains("\"syntax\": \"selective:delegateUri\"", "\"maxDeliveries\"", "\"selectiveReason\"");
    }
}
