package io.github.camelselective.component.monitoring;

import io.github.camelselective.component.router.Router;
import io.github.camelselective.guard.Tally;

/** One way of showing counts to operators. Each method returns what withdraws the thing that it has shown. */
interface Exporter {
    Runnable NOTHING = () -> {};

    Runnable endpoint(Readout readout);

    Runnable router(Router router);

    Runnable rule(Router router, String rule, Tally tally);
}
