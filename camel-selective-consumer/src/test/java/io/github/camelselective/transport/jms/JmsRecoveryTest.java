package io.github.camelselective.transport.jms;

import io.github.camelselective.testkit.JmsBroker;
import io.github.camelselective.transport.DurableRecoveryContract;
import io.github.camelselective.transport.RecoveryContract;
import java.util.List;
import org.junit.jupiter.api.Nested;

class JmsRecoveryTest {
    abstract static class Durable extends DurableRecoveryContract {
        private final JmsKind jms;

        Durable(JmsBroker.Kind broker, JmsSetup.Kind channel) {
            super(new JmsKind(broker, channel));
            this.jms = (JmsKind) kind;
        }

        @Override
        protected List<String> processArguments() {
            return Brokers.arguments(jms.broker());
        }

        /** The message that ends the JVM adds four. */
        @Override
        protected int killsInCi() {
            return jms.channel() == JmsSetup.Kind.QUEUE ? 10 : 2;
        }
    }

    @Nested
    class ArtemisQueue extends Durable {
        ArtemisQueue() {
            super(JmsBroker.Kind.ARTEMIS, JmsSetup.Kind.QUEUE);
        }
    }

    @Nested
    class ArtemisSubscription extends Durable {
        ArtemisSubscription() {
            super(JmsBroker.Kind.ARTEMIS, JmsSetup.Kind.SUBSCRIPTION);
        }
    }

    @Nested
    class ArtemisTopic extends RecoveryContract {
        ArtemisTopic() {
            super(new JmsKind(JmsBroker.Kind.ARTEMIS, JmsSetup.Kind.TRANSIENT));
        }
    }

    @Nested
    class ClassicQueue extends Durable {
        ClassicQueue() {
            super(JmsBroker.Kind.CLASSIC, JmsSetup.Kind.QUEUE);
        }
    }

    @Nested
    class ClassicSubscription extends Durable {
        ClassicSubscription() {
            super(JmsBroker.Kind.CLASSIC, JmsSetup.Kind.SUBSCRIPTION);
        }
    }

    @Nested
    class ClassicTopic extends RecoveryContract {
        ClassicTopic() {
            super(new JmsKind(JmsBroker.Kind.CLASSIC, JmsSetup.Kind.TRANSIENT));
        }
    }
}
