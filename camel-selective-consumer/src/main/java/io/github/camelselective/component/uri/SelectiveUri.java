package io.github.camelselective.component.uri;

import io.github.camelselective.transport.WrappedUri;
import java.util.Map;

/**
 * A {@code selective:} URI taken apart.
 *
 * @param options our options, as typed
 */
public record SelectiveUri(WrappedUri wrapped, Map<String, String> options) {}
