/** Throwaway brokers on loopback, and a ledger of message ids. Imports nothing else of this project. */
@NullMarked
package io.github.camelselective.testkit;

import org.jspecify.annotations.NullMarked;
