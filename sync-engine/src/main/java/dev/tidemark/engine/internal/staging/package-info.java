/** Keeps the batches of an atomic pass until all have arrived. */
@NullMarked
package dev.tidemark.engine.internal.staging;

import org.jspecify.annotations.NullMarked;
