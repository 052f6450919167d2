package io.github.camelselective.transport.rocketmq;

import java.util.UUID;
import org.apache.rocketmq.client.admin.MQAdminExtInner;
import org.apache.rocketmq.client.impl.factory.MQClientInstance;
import org.jspecify.annotations.Nullable;

/** Closing a client's connection takes three seconds, so a thread of its own does it while Camel stops other routes. */
final class Disconnect {
    private Disconnect() {}

    /** Returns once the client has left the broker. A client whose start failed early has no connection. */
    static void after(Runnable clientShutdown, @Nullable MQClientInstance connection) {
        // With a fixed name, the next client to start would be given the connection that is closing.
        if (connection == null || System.getProperty("rocketmq.client.name") != null) {
            clientShutdown.run();
            return;
        }
        // A client leaves open a connection that has another user.
        String user = UUID.randomUUID().toString();
        connection.registerAdminExt(user, new MQAdminExtInner() {});
        try {
            clientShutdown.run();
        } finally {
            connection.unregisterAdminExt(user);
            inBackground(connection::shutdown);
        }
    }

    static void inBackground(Runnable closing) {
        new Thread(closing, "selective-rocketmq-disconnect").start();
    }
}
