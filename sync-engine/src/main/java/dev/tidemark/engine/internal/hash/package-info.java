/** Keys and rows as every replica identifies and hashes them, whatever its database. */
@NullMarked
package dev.tidemark.engine.internal.hash;

import org.jspecify.annotations.NullMarked;
