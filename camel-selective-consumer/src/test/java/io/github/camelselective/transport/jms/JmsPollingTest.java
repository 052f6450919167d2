package io.github.camelselective.transport.jms;

import static io.github.camelselective.Routes.await;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.camelselective.testkit.Ledger;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.camel.ConsumerTemplate;
import org.apache.camel.Exchange;
import org.junit.jupiter.api.Test;

/** The contract has the plain case of a poll. */
class JmsPollingTest extends OnBothBrokers {
    @Test
    void aPollLeavesEveryOtherMessageToOtherConsumers() throws Exception {
        enqueue(ledger.expect(3, "jp", JP));
        enqueue(ledger.expect(1, "polled", TW));
        enqueue(ledger.expect(19, "tw", TW));
        String uri = rules(false);
        ConsumerTemplate template = routes.start().context.createConsumerTemplate();

        Exchange polled = template.receive(uri + "tw", Ledger.PATIENCE.toMillis());
        routes.consume("tw", uri + "tw");
        routes.consume("jp", uri + "jp");
        ledger.await("tw", "jp");

        await().until(() -> broker.depth(name) == 1);
        routes.recordAs("polled").process(polled);
        template.doneUoW(polled);
        assertSettled();
    }

    @Test
    void aMessageWhoseExchangeNeverEndsGoesBackAtTheStop() throws Exception {
        enqueue(ledger.expect(2, "a", TW));
        ConsumerTemplate template = routes.start().context.createConsumerTemplate();

        Exchange first = template.receive(queue + "sql=region = 'TW'", Ledger.PATIENCE.toMillis());
        Exchange second = template.receive(queue + "sql=region = 'TW'", Ledger.PATIENCE.toMillis());
        template.stop();

        assertThat(List.of(first, second))
                .map(each -> each.getIn().getHeader(Ledger.ID))
                .containsExactly("m1", "m2");
        routes.consume("a", queue + "sql=region = 'TW'");
        ledger.await("a");
        assertSettled();
    }

    @Test
    void aMessageThatTheAggregationStrategyDropsComesToTheNextPoll() throws Exception {
        enqueue(ledger.expect(1, "a", TW));
        AtomicInteger merges = new AtomicInteger();
        routes.add(builder -> builder.from("direct:poll")
                .pollEnrich(queue + "sql=region = 'TW'", Ledger.PATIENCE.toMillis(), (own, polled) -> {
                    if (merges.incrementAndGet() == 1) {
                        throw new IllegalStateException("cannot merge");
                    }
                    return polled;
                })
                .process(routes.recordAs("a")));

        assertThat(routes.template().send("direct:poll", exchange -> {}).isFailed())
                .isTrue();
        routes.template().sendBody("direct:poll", "again");

        assertSettled();
    }

    @Test
    void yamlPollsWithTheSelectorAsItWasTyped() throws Exception {
        enqueue(List.of(ledger.expect("a", Map.of("phone", "+886")), ledger.expect("b", Map.of("phone", "+81"))));
        routes.context.getRegistry().bind("a", routes.recordAs("a"));
        routes.context.getRegistry().bind("b", routes.recordAs("b"));
        routes.addYaml("""
                - from:
                    uri: direct:poll
                    steps:
                      - pollEnrich:
                          constant: %1$ssql=phone = '+886'
                          timeout: 30000
                      - process: {ref: a}
                      - poll:
                          uri: %1$ssql=phone = '+81'
                      - process: {ref: b}
                """.formatted(queue));

        routes.template().sendBody("direct:poll", "go");

        assertSettled();
    }
}
