package io.github.camelselective.cli;

import io.github.camelselective.rules.InvalidRuleSetException;
import io.github.camelselective.selector.InvalidSelectorException;
import io.github.camelselective.transport.SetupException;
import java.util.ArrayList;
import java.util.List;
import org.apache.camel.FailedToCreateRouteException;
import org.apache.camel.FailedToStartRouteException;
import org.apache.camel.ResolveEndpointFailedException;
import org.apache.camel.util.URISupport;

/** Says what went wrong in a few lines, without the layers of exceptions that Camel wraps around a cause. */
final class Failures {
    private Failures() {}

    static String describe(Throwable failure) {
        String route = "";
        List<String> messages = new ArrayList<>();
        for (Throwable cause : outermostFirst(failure)) {
            String message = cause.getMessage() == null ? cause.toString() : cause.getMessage();
            if (cause instanceof InputException
                    || cause instanceof SetupException
                    || cause instanceof InvalidRuleSetException
                    || cause instanceof InvalidSelectorException) {
                return message.contains("route '") ? message : route + message;
            }
            if (cause instanceof FailedToCreateRouteException creating) {
                route = "Route '" + creating.getRouteId() + "' cannot start. ";
            } else if (cause instanceof FailedToStartRouteException starting) {
                route = "Route '" + starting.getRouteId() + "' cannot start. ";
            }
            if (!onlyWraps(cause, message) && messages.stream().noneMatch(outer -> outer.contains(message))) {
                messages.add(message);
            }
        }
        return route + URISupport.sanitizeUri(String.join(": ", messages)).strip();
    }

    private static boolean onlyWraps(Throwable failure, String message) {
        Throwable cause = failure.getCause();
        return cause != null
                && (failure instanceof FailedToCreateRouteException
                        || failure instanceof FailedToStartRouteException
                        || failure instanceof ResolveEndpointFailedException
                        || message.equals(cause.toString()));
    }

    private static List<Throwable> outermostFirst(Throwable failure) {
        List<Throwable> chain = new ArrayList<>();
        for (Throwable cause = failure; cause != null && !chain.contains(cause); cause = cause.getCause()) {
            chain.add(cause);
        }
        return chain;
    }
}
