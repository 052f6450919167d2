package io.github.camelselective.cli;

import org.apache.activemq.artemis.core.config.Configuration;
import org.apache.activemq.artemis.core.config.impl.ConfigurationImpl;
import org.apache.activemq.artemis.core.server.ActiveMQServer;
import org.apache.activemq.artemis.core.server.ActiveMQServers;
import org.apache.activemq.artemis.core.settings.impl.AddressFullMessagePolicy;
import org.apache.activemq.artemis.core.settings.impl.AddressSettings;

/** An Artemis that keeps its messages in memory, and listens on a free port of the loopback interface. */
final class EmbeddedArtemis {
    private static final String ACCEPTOR = "loopback";

    private final ActiveMQServer server;

    private EmbeddedArtemis(ActiveMQServer server) {
        this.server = server;
    }

    static EmbeddedArtemis start() throws Exception {
        Configuration configuration = new ConfigurationImpl()
                .setPersistenceEnabled(false)
                .setSecurityEnabled(false)
                .setJMXManagementEnabled(false)
                .setMaxDiskUsage(-1)
                .addAcceptorConfiguration(ACCEPTOR, "tcp://127.0.0.1:0?protocols=CORE")
                // There is no disk to page to, and a sender that is refused can at least say so.
                .addAddressSetting(
                        "#", new AddressSettings().setAddressFullMessagePolicy(AddressFullMessagePolicy.FAIL));
        ActiveMQServer server = ActiveMQServers.newActiveMQServer(configuration, false);
        server.start();
        return new EmbeddedArtemis(server);
    }

    String url() {
        return "tcp://127.0.0.1:"
                + server.getRemotingService().getAcceptor(ACCEPTOR).getActualPort();
    }

    void stop() {
        try {
            server.stop();
        } catch (Exception e) {
            throw new IllegalStateException("The embedded Artemis did not stop", e);
        }
    }
}
