package io.github.camelselective.component;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.camelselective.selector.UnreadableMessageException;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.apache.camel.CamelContext;
import org.apache.camel.builder.RouteBuilder;
import org.apache.camel.main.Main;
import org.awaitility.Awaitility;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Camel drops a route's model once the application has started, which must not cost the route its error handler. */
class UnreadableMessageTest {
    enum Start {
        WITH_THE_APPLICATION,
        BY_HAND_LATER,
        SUPERVISED,
        AGAIN
    }

    @ParameterizedTest
    @EnumSource
    void reachesOnExceptionAndNoStepOfTheRoute(Start start) throws Exception {
        List<String> seen = new CopyOnWriteArrayList<>();
        Main main = new Main();
        main.addProperty("camel.routeController.enabled", String.valueOf(start == Start.SUPERVISED));
        main.configure().addRoutesBuilder(new RouteBuilder() {
            @Override
            public void configure() {
                onException(UnreadableMessageException.class)
                        .handled(true)
                        .process(exchange ->
                                seen.add("handler: " + exchange.getIn().getBody()));
                from("selective:direct:in?sql=body.total > 5")
                        .routeId("a")
                        .autoStartup(start != Start.BY_HAND_LATER)
                        .process(exchange ->
                                seen.add("route: " + exchange.getIn().getBody()));
            }
        });
        main.start();
        try {
            CamelContext context = main.getCamelContext();
            if (start == Start.AGAIN) {
                main.getCamelTemplate().sendBody("direct:in", "first");
                seen.clear();
                context.getRouteController().stopRoute("a");
            }
            if (start == Start.AGAIN || start == Start.BY_HAND_LATER) {
                context.getRouteController().startRoute("a");
            }
            Awaitility.await()
                    .until(() ->
                            context.getRouteController().getRouteStatus("a").isStarted());

            main.getCamelTemplate().sendBody("direct:in", "not JSON");
            main.getCamelTemplate().sendBody("direct:in", "{\"total\":6}");

            assertThat(seen).containsExactly("handler: not JSON", "route: {\"total\":6}");
        } finally {
            main.stop();
        }
    }
}
