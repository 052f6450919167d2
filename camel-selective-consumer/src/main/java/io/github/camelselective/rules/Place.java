package io.github.camelselective.rules;

import io.github.camelselective.selector.text.Printable;
import org.jspecify.annotations.Nullable;

/** Where in a rule set something is. Line 0 stands for no line in particular. */
record Place(String source, int line, @Nullable String rule) {
    static final Place IN_CODE = of("(built in code)");

    static Place of(String source) {
        return new Place(source, 0, null);
    }

    Place atLine(int number) {
        return new Place(source, number, rule);
    }

    Place inRule(String name) {
        return new Place(source, line, name);
    }

    InvalidRuleSetException invalid(String cause, String remedy) {
        return new InvalidRuleSetException(this, cause + "\n" + remedy);
    }

    @Override
    public String toString() {
        return source + (line > 0 ? ", line " + line : "") + (rule == null ? "" : ", rule " + Printable.quote(rule));
    }
}
