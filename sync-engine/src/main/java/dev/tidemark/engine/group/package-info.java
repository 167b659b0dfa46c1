/** Syncs a hub with many members, in tiers. */
@NullMarked
package dev.tidemark.engine.group;

import org.jspecify.annotations.NullMarked;
