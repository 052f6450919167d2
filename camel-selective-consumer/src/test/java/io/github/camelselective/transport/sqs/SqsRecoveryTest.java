package io.github.camelselective.transport.sqs;

import io.github.camelselective.testkit.Moto;
import io.github.camelselective.transport.DurableRecoveryContract;
import java.util.List;
import org.junit.jupiter.api.Nested;

class SqsRecoveryTest {
    abstract static class OnAQueue extends DurableRecoveryContract {
        OnAQueue(boolean fifo) {
            super(new SqsKind(Moto.shared(), fifo));
        }

        @Override
        protected List<String> processArguments() {
            return ((SqsKind) kind).processArguments();
        }

        /** The message that ends the JVM adds four. */
        @Override
        protected int killsInCi() {
            return 1;
        }
    }

    @Nested
    class StandardQueue extends OnAQueue {
        StandardQueue() {
            super(false);
        }
    }

    @Nested
    class FifoQueue extends OnAQueue {
        FifoQueue() {
            super(true);
        }
    }
}
