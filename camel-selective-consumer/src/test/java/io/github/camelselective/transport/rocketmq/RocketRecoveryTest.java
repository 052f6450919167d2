package io.github.camelselective.transport.rocketmq;

import io.github.camelselective.testkit.RocketBroker;
import io.github.camelselective.transport.DurableRecoveryContract;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Nested;

class RocketRecoveryTest {
    abstract static class Group extends DurableRecoveryContract {
        Group(boolean ordered) {
            super(new RocketKind(Rocket.of(RocketBroker.Kind.TAGS_ONLY), ordered));
        }

        @Override
        protected List<String> processArguments() {
            return List.of(
                    RocketKind.Installer.class.getName(),
                    ((RocketKind) kind).rocket().broker().address());
        }

        /** The message that ends the JVM adds four. */
        @Override
        protected int killsInCi() {
            return 1;
        }
    }

    @Nested
    class Unordered extends Group {
        Unordered() {
            super(false);
        }
    }

    @Nested
    class Ordered extends Group {
        Ordered() {
            super(true);
        }

        /** A dead client's lock on a queue lasts a minute, except for a successor of the same name, here or there. */
        @Override
        protected List<String> processArguments() {
            System.setProperty(RocketKind.CLIENT_NAME, name);
            List<String> arguments = new ArrayList<>(super.processArguments());
            arguments.add(name);
            return arguments;
        }

        @AfterEach
        @Override
        protected void stopCamel() {
            try {
                super.stopCamel();
            } finally {
                System.clearProperty(RocketKind.CLIENT_NAME);
            }
        }
    }
}
