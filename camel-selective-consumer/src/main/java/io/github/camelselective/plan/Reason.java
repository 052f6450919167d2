package io.github.camelselective.plan;

/** A condition that the consumer decides, and why the broker does not. */
public record Reason(String condition, String why) {
    @Override
    public String toString() {
        return Printable.line(condition, 120) + " (" + why + ")";
    }
}
