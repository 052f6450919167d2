package io.github.camelselective.transport.jms;

import io.github.camelselective.testkit.JmsBroker;

class ClassicContractTest extends JmsContract {
    ClassicContractTest() {
        super(JmsBroker.Kind.CLASSIC);
    }
}
