package io.github.camelselective.benchmarks.soak;

import io.github.camelselective.testkit.Loopback;
import java.io.File;
import org.apache.activemq.artemis.core.config.Configuration;
import org.apache.activemq.artemis.core.config.impl.ConfigurationImpl;
import org.apache.activemq.artemis.core.server.ActiveMQServers;
import org.apache.activemq.artemis.core.server.JournalType;
import org.apache.activemq.artemis.core.settings.impl.AddressSettings;

/** The broker's JVM: a journal that is synced to disk, and the default limit of 10 deliveries. */
final class ArtemisServer {
    private ArtemisServer() {}

    /** Takes the folder and the port, and prints a line when it is up. */
    public static void main(String[] arguments) throws Exception {
        Configuration configuration = new ConfigurationImpl()
                .setSecurityEnabled(false)
                .setJMXManagementEnabled(false)
                .setJournalType(JournalType.NIO)
                .setMaxDiskUsage(-1)
                .addAcceptorConfiguration("loopback", "tcp://" + Loopback.HOST + ":" + arguments[1])
                .addAddressSetting(
                        "#", new AddressSettings().setAutoDeleteQueues(false).setAutoDeleteAddresses(false));
        configuration.setBrokerInstance(new File(arguments[0]));
        try {
            var server = ActiveMQServers.newActiveMQServer(configuration, true);
            server.start();
            if (server.isActive()) {
                System.out.println("up");
                System.in.readAllBytes();
            }
        } finally {
            Runtime.getRuntime().halt(0);
        }
    }
}
