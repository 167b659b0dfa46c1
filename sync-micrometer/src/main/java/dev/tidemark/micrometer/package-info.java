/** Metrics of syncs and replicas, for Micrometer. */
@NullMarked
package dev.tidemark.micrometer;

import org.jspecify.annotations.NullMarked;
