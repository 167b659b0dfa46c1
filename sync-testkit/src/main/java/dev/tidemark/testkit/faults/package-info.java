/** Replicas, connections and clocks that fail on demand, for tests of code that syncs. */
@NullMarked
package dev.tidemark.testkit.faults;

import org.jspecify.annotations.NullMarked;
