/** The protocol's records as bytes, for a network or a file. */
@NullMarked
package dev.tidemark.engine.internal.wire;

import org.jspecify.annotations.NullMarked;
