/** Serves a database over HTTP, and syncs with one that is served. */
@NullMarked
package dev.tidemark.http;

import org.jspecify.annotations.NullMarked;
