/** What a client and an endpoint send each other. The declarations are the format. Not API. */
@NullMarked
package dev.tidemark.http.internal.message;

import org.jspecify.annotations.NullMarked;
