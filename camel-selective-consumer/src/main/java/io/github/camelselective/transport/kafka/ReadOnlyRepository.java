package io.github.camelselective.transport.kafka;

import org.apache.camel.spi.StateRepository;
import org.apache.camel.support.service.ServiceHelper;
import org.apache.camel.support.service.ServiceSupport;

/**
 * The {@code offsetRepository} as camel-kafka gets it. camel-kafka takes a record that was given back for done, and
 * would store its offset, so only {@link StoredOffsets} writes.
 */
final class ReadOnlyRepository extends ServiceSupport implements StateRepository<String, String> {
    private final StateRepository<String, String> users;
    private boolean startedHere;

    ReadOnlyRepository(StateRepository<String, String> users) {
        this.users = users;
    }

    @Override
    public void setState(String key, String value) {}

    @Override
    public String getState(String key) {
        return users.getState(key);
    }

    @Override
    protected void doStart() {
        startedHere = users instanceof ServiceSupport service && !service.isStarted();
        if (startedHere) {
            ServiceHelper.startService(users);
        }
    }

    @Override
    protected void doStop() {
        if (startedHere) {
            ServiceHelper.stopAndShutdownService(users);
        }
    }
}
