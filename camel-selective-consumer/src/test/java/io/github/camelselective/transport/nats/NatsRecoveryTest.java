package io.github.camelselective.transport.nats;

import io.github.camelselective.testkit.NatsServer;
import io.github.camelselective.transport.DurableRecoveryContract;
import io.github.camelselective.transport.RecoveryContract;
import java.util.List;
import org.junit.jupiter.api.Nested;

class NatsRecoveryTest {
    abstract static class Durable extends DurableRecoveryContract {
        Durable(NatsKind.Mode mode) {
            super(new NatsKind(mode));
        }

        @Override
        protected List<String> processArguments() {
            return List.of(
                    NatsKind.Installer.class.getName(), NatsServer.shared().address());
        }

        @Override
        protected int killsInCi() {
            return 1;
        }
    }

    @Nested
    class Core extends RecoveryContract {
        Core() {
            super(new NatsKind(NatsKind.Mode.CORE));
        }
    }

    @Nested
    class Pull extends Durable {
        Pull() {
            super(NatsKind.Mode.PULL);
        }
    }

    @Nested
    class Push extends Durable {
        Push() {
            super(NatsKind.Mode.PUSH);
        }
    }
}
