/**
 * Named selectors: the rule set, and its YAML form.
 *
 * <p>Imports {@code selector} and nothing of Camel. {@link io.github.camelselective.rules.RuleSet} and the types in its
 * public signatures are API; the rest is internal.
 */
@NullMarked
package io.github.camelselective.rules;

import org.jspecify.annotations.NullMarked;
