package io.github.camelselective.component;

import io.github.camelselective.component.router.Router;
import io.github.camelselective.guard.Tally;

/** One way of showing counts to operators. Each method returns what withdraws the thing that it has shown. */
interface Publisher {
    Runnable NOTHING = () -> {};

    Runnable endpoint(Readout readout);

    Runnable router(Router router);

    Runnable rule(Router router, String rule, Tally tally);
}
