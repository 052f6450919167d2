package io.github.camelselective.component.monitoring;

import io.github.camelselective.component.router.Router;
import io.github.camelselective.guard.Tally;
import javax.management.JMException;
import javax.management.ObjectName;
import org.apache.camel.CamelContext;
import org.apache.camel.spi.ManagementAgent;

/**
 * Registers MBeans when Camel's JMX is on. Camel would do that itself only for singleton endpoints, which ours cannot
 * be.
 */
final class JmxExporter implements Exporter {
    private final CamelContext context;

    JmxExporter(CamelContext context) {
        this.context = context;
    }

    @Override
    public Runnable endpoint(Readout readout) {
        Readout.Key key = readout.key();
        return register(
                new ManagedSelection(readout),
                "type=selective,name=" + ObjectName.quote(key.route()) + ",endpoint=" + ObjectName.quote(key.endpoint())
                        + ",rule=" + key.rule());
    }

    @Override
    public Runnable router(Router router) {
        return register(new ManagedRouter(router), "type=selective-routers,name=" + ObjectName.quote(router.name()));
    }

    /** The router's MBean has a table of them. */
    @Override
    public Runnable rule(Router router, String rule, Tally tally) {
        return NOTHING;
    }

    private Runnable register(Object bean, String properties) {
        ManagementAgent agent = context.getManagementStrategy().getManagementAgent();
        if (agent == null || agent.getMBeanServer() == null) {
            return NOTHING;
        }
        try {
            ObjectName ofContext = context.getManagementStrategy()
                    .getManagementObjectNameStrategy()
                    .getObjectNameForCamelContext(context);
            ObjectName name = new ObjectName(
                    ofContext.getDomain() + ":context=" + ofContext.getKeyProperty("context") + "," + properties);
            agent.register(bean, name);
            return () -> unregister(agent, name);
        } catch (JMException e) {
            throw new IllegalStateException(e);
        }
    }

    private static void unregister(ManagementAgent agent, ObjectName name) {
        try {
            agent.unregister(name);
        } catch (JMException e) {
            throw new IllegalStateException(e);
        }
    }
}
