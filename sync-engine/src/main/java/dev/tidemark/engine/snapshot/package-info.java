/** Fills replicas from files, without touching the hub. */
@NullMarked
package dev.tidemark.engine.snapshot;

import org.jspecify.annotations.NullMarked;
