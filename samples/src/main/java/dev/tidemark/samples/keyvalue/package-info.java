/** A provider over a store that is not a database: a map, which syncs with a hub's table. */
@NullMarked
package dev.tidemark.samples.keyvalue;

import org.jspecify.annotations.NullMarked;
