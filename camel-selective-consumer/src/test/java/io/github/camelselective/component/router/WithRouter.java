package io.github.camelselective.component.router;

import io.github.camelselective.Routes;
import io.github.camelselective.selector.Selector;
import io.github.camelselective.testkit.Ledger;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.camel.Exchange;
import org.apache.camel.Processor;
import org.junit.jupiter.api.AfterEach;

/** A context with the router {@code orders}, whose destinations note "place:id" for whatever they get. */
abstract class WithRouter {
    static final String FIRST = "selective:router:orders";
    static final String ALL = FIRST + "?match=all";
    static final Selector EVERYTHING = Selector.parse("");

    final Routes routes = new Routes();
    final Router router = routes.component().router("orders");
    final List<String> arrivals = Collections.synchronizedList(new ArrayList<>());

    @AfterEach
    void stop() {
        routes.close();
    }

    Processor note(String place) {
        return exchange -> arrivals.add(place + ":" + exchange.getIn().getHeader(Ledger.ID));
    }

    /** Adds {@code direct:<place>} for each. */
    void places(String... places) throws Exception {
        for (String place : places) {
            routes.add(builder -> builder.from("direct:" + place).process(note(place)));
        }
    }

    void entry(String uri) throws Exception {
        routes.add(builder -> builder.from("direct:in").routeId("in").to(uri));
    }

    Exchange send(String uri, Object id, Object total) {
        return routes.template()
                .send(
                        uri,
                        exchange -> exchange.getIn().setHeaders(new HashMap<>(Map.of(Ledger.ID, id, "total", total))));
    }

    List<String> ruleNames() {
        return router.counts().rules().stream()
                .map(RouterCounts.RuleCounts::rule)
                .toList();
    }
}
