package io.github.camelselective.transport.jms;

import io.github.camelselective.testkit.JmsBroker;

class ArtemisContractTest extends JmsContract {
    ArtemisContractTest() {
        super(JmsBroker.Kind.ARTEMIS);
    }
}
