package io.github.camelselective.cli;

import org.jspecify.annotations.Nullable;

/** Credentials for a broker. */
record Login(@Nullable String user, @Nullable String password) {
    @Override
    public String toString() {
        return "(credentials)";
    }
}
