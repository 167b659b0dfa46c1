/** What the client and the server share. Not API. */
@NullMarked
package dev.tidemark.http.internal;

import org.jspecify.annotations.NullMarked;
