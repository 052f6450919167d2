package io.github.camelselective.cli;

import static io.github.camelselective.cli.Invocation.selective;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.camelselective.testkit.Loopback;
import java.util.List;
import org.apache.activemq.broker.BrokerPlugin;
import org.apache.activemq.broker.BrokerService;
import org.apache.activemq.security.AuthenticationUser;
import org.apache.activemq.security.SimpleAuthenticationPlugin;
import org.junit.jupiter.api.Test;

class BrokerLoginTest {
    @Test
    void logsInWithTheGivenCredentialsAndSaysWhenTheyAreRefused() throws Exception {
        String url = "tcp://" + Loopback.HOST + ":" + Loopback.freePort();
        BrokerService broker = new BrokerService();
        broker.setPersistent(false);
        broker.setUseJmx(false);
        broker.setPlugins(new BrokerPlugin[] {
            new SimpleAuthenticationPlugin(List.of(new AuthenticationUser("ops", "@right", "users")))
        });
        broker.addConnector(url);
        broker.start();
        try {
            assertThat(list(url, "@right").succeeded().out()).contains("0 messages listed");

            Invocation refused = list(url, "mistyped");
            refused.assertRefused("refused the login");
            assertThat(refused.err()).doesNotContain("mistyped");
        } finally {
            broker.stop();
        }
    }

    private static Invocation list(String url, String password) {
        return selective(
                "parked",
                "list",
                "jms:queue:orders",
                "--broker",
                "activemq:" + url,
                "--user",
                "ops",
                "--password",
                password);
    }
}
