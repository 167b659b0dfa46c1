/** The files of a snapshot, and the replica that reads them. */
@NullMarked
package dev.tidemark.engine.internal.snapshot;

import org.jspecify.annotations.NullMarked;
