/** Syncs in the background. */
@NullMarked
package dev.tidemark.engine.agent;

import org.jspecify.annotations.NullMarked;
