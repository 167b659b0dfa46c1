package dev.tidemark.micrometer;

import dev.tidemark.api.ReplicaStatus;
import dev.tidemark.api.StoreException;
import dev.tidemark.api.SyncBusyException;
import dev.tidemark.api.SyncProvider;
import io.micrometer.core.instrument.Clock;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/** One reading of a replica's status for all its gauges, so that a scrape queries it once. */
final class StatusCache {
  private static final long LIFE_NANOS = TimeUnit.SECONDS.toNanos(10);

  private final SyncProvider provider;
  private final Clock clock;
  private @Nullable Reading last;

  StatusCache(SyncProvider provider, Clock clock) {
    this.provider = provider;
    this.clock = clock;
  }

  /** Returns a figure, or NaN while the database cannot be read. */
  synchronized double get(ToLongFunction<ReplicaStatus> figure) {
    if (last == null || clock.monotonicTime() - last.at() >= LIFE_NANOS) {
      last = new Reading(read(), clock.monotonicTime());
    }
    return last.status().map(status -> (double) figure.applyAsLong(status)).orElse(Double.NaN);
  }

  private Optional<ReplicaStatus> read() {
    try {
      return Optional.of(provider.status());
    } catch (StoreException | SyncBusyException e) {
      return Optional.empty();
    }
  }

  private record Reading(Optional<ReplicaStatus> status, long at) {}
}
