package io.github.camelselective.transport.jms;

import static io.github.camelselective.Routes.await;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.camelselective.selector.Selector;
import io.github.camelselective.testkit.JmsBroker;
import io.github.camelselective.transport.Selection;
import io.github.camelselective.transport.SelectiveOptions;
import io.github.camelselective.transport.Source;
import io.github.camelselective.transport.WrappedUri;
import java.util.List;
import java.util.Set;
import org.apache.camel.health.HealthCheck;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What the guard does when its connections break. */
class JmsOutageTest extends OnBothBrokers {
    /** With rules that the broker can filter by, it is the sweeper that holds the message. */
    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aMessageThatTheBrokerHasTakenBackIsNotCopiedAsWell(boolean pushable) throws Exception {
        AutoCloseable repair = broker.breakQueue(name + ".unclaimed", JmsBroker.Fault.MISSING);
        enqueue(ledger.expect(1, "unclaimed", US));
        routes.consume("tw", rules(pushable) + "tw");
        await().until(() -> routes.health("tw").getState() == HealthCheck.State.DOWN);

        restart();
        repair.close();

        await().until(() -> broker.depth(name) == 0 && routes.health("tw").getState() == HealthCheck.State.UP);
        collect("unclaimed");
        assertThat(broker.depth(name + ".unclaimed")).isZero();
        assertSettled();
    }

    @Test
    void theJournalIsUsableAgainAlthoughEveryIdleConnectionHasBroken() throws Exception {
        JmsSetup setup = setup();
        SideSessions sessions = new SideSessions(setup);
        JmsJournal journal = new JmsJournal(setup, sessions);
        try {
            // Each is busy while the next is borrowed, so there are three.
            sessions.commit(first -> sessions.commit(second -> sessions.commit(third -> third)));
            restart();
            assertThatThrownBy(() -> journal.add("key", "lost")).isNotNull();

            journal.add("key", "kept");

            assertThat(journal.read("key")).containsExactly("kept");
        } finally {
            sessions.close();
        }
    }

    private JmsSetup setup() {
        routes.start();
        return new JmsSetup(new Source(
                routes.context,
                new WrappedUri("jms:queue:" + name, List.of()),
                new Selection(Selector.parse(""), "tag", null, null),
                new SelectiveOptions(),
                Set.of()));
    }
}
