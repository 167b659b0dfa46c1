/** Answers calls, and believes as little of them as it can. Not API. */
@NullMarked
package dev.tidemark.http.internal.server;

import org.jspecify.annotations.NullMarked;
