package io.github.camelselective.plan;

import io.github.camelselective.selector.Internal;
import io.github.camelselective.selector.text.Printable;

/** A condition that the consumer decides, and why the broker does not. */
@Internal
public record Reason(String condition, String why) {
    @Override
    public String toString() {
        return Printable.line(condition, 120) + " (" + why + ")";
    }
}
