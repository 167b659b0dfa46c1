package dev.tidemark.api;

import java.time.Duration;

/**
 * Hears what syncs do, as for metrics. It is called on the thread that syncs, and should be quick.
 */
public interface SyncListener {
  /** Some rows have travelled one way, in about so many bytes before any compression. */
  default void transferred(Scope scope, SyncDirection direction, long rows, long bytes) {}

  /** A sync has ended well. */
  default void finished(SyncResult result) {}

  /** A sync has failed, after its retries and so much time. */
  default void failed(Scope scope, SyncException failure, Duration duration) {}
}
