package io.github.camelselective.routes;

import org.apache.activemq.artemis.core.config.impl.ConfigurationImpl;
import org.apache.activemq.artemis.core.server.embedded.EmbeddedActiveMQ;
import org.apache.activemq.artemis.jms.client.ActiveMQConnectionFactory;
import org.apache.camel.CamelContext;
import org.apache.camel.RoutesBuilder;
import org.apache.camel.component.jms.JmsComponent;
import org.apache.camel.support.PluginHelper;
import org.apache.camel.support.ResourceHelper;
import org.apache.camel.test.junit5.CamelTestSupport;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;

/**
 * Runs a YAML file of routes against an in-memory Artemis, with each {@code log:name} also feeding
 * {@code mock:log:name}. It needs nothing else of this project, so copy it along with a test.
 */
abstract class YamlRouteTestSupport extends CamelTestSupport {
    private static final String BROKER_URL = "vm://0";
    private static EmbeddedActiveMQ broker;
    private static ActiveMQConnectionFactory connections;

    private final String routeFile;

    YamlRouteTestSupport(String routeFile) {
        this.routeFile = routeFile;
        camelContextConfiguration().withMockEndpoints("log:*");
    }

    @BeforeAll
    static void startBroker() throws Exception {
        broker = new EmbeddedActiveMQ()
                .setConfiguration(new ConfigurationImpl()
                        .setPersistenceEnabled(false)
                        .setSecurityEnabled(false)
                        .addAcceptorConfiguration("in-vm", BROKER_URL))
                .start();
        connections = new ActiveMQConnectionFactory(BROKER_URL);
    }

    @AfterAll
    static void stopBroker() throws Exception {
        connections.close();
        broker.stop();
    }

    @Override
    protected CamelContext createCamelContext() throws Exception {
        CamelContext camel = super.createCamelContext();
        camel.addComponent("jms", JmsComponent.jmsComponent(connections));
        return camel;
    }

    @Override
    protected RoutesBuilder[] createRouteBuilders() throws Exception {
        return PluginHelper.getRoutesLoader(context)
                .findRoutesBuilders(ResourceHelper.resolveMandatoryResource(context, routeFile))
                .toArray(RoutesBuilder[]::new);
    }
}
