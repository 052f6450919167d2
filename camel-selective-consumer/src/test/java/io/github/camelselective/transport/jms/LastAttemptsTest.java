package io.github.camelselective.transport.jms;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.camelselective.selector.Selector;
import io.github.camelselective.transport.Selection;
import io.github.camelselective.transport.SelectiveOptions;
import io.github.camelselective.transport.Source;
import io.github.camelselective.transport.WrappedUri;
import jakarta.jms.JMSException;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;

class LastAttemptsTest extends OnBothBrokers {
    @Test
    void aLastAttemptWhoseCommitFailsIsRepeatedOnlyOnce() {
        JmsSetup setup = new JmsSetup(new Source(
                routes.context,
                new WrappedUri("jms:queue:" + name, List.of()),
                new Selection(Selector.parse(""), "tag", null, null),
                new SelectiveOptions(),
                Set.of()));
        SideSessions sessions = new SideSessions(setup);
        LastAttempts attempts = new LastAttempts(setup, sessions);
        try {
            succeedAndFailToCommit(attempts);
            assertThat(attempts.find("ID:1")).isNull();

            succeedAndFailToCommit(attempts);
            assertThat(attempts.find("ID:1")).isEqualTo(new LastAttempts.Note("jakarta.jms.JMSException: full"));
        } finally {
            sessions.close();
        }
    }

    private static void succeedAndFailToCommit(LastAttempts attempts) {
        attempts.begin("ID:1");
        attempts.awaitingCommit("ID:1");
        attempts.clear("ID:1");
        attempts.rolledBack(new JMSException("full"));
    }
}
