/**
 * Proves that rules claim every message, finds overlaps and dead rules, and says why a selector missed a message.
 *
 * <p>Each header's endless values are reduced to a few that stand for all ({@code Domain}), the real evaluator tells
 * which of them each condition accepts ({@code Encoding}), and a search looks through their combinations
 * ({@code Solver}).
 *
 * <p>Imports {@code selector} and {@code rules}, and nothing of Camel. All of it is internal.
 */
@NullMarked
package io.github.camelselective.analysis;

import org.jspecify.annotations.NullMarked;
