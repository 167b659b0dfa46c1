/** Carries a replica's calls to an endpoint. Not API. */
@NullMarked
package dev.tidemark.http.internal.client;

import org.jspecify.annotations.NullMarked;
