package dev.tidemark.micrometer;

import dev.tidemark.api.Scope;
import dev.tidemark.api.SyncDirection;
import dev.tidemark.api.SyncException;
import dev.tidemark.api.SyncListener;
import dev.tidemark.api.SyncResult;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tags;
import io.micrometer.core.instrument.TimeGauge;
import io.micrometer.core.instrument.Timer;
import java.time.Duration;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;

/**
 * Records what syncs do. Thread-safe.
 *
 * <pre>{@code
 * SyncOrchestrator.between(laptop, hub).withListener(SyncMetrics.in(registry));
 * }</pre>
 *
 * <p>Its gauges describe one link. Where a process has several, give each an instance with tags of
 * its own.
 */
public final class SyncMetrics implements SyncListener {
  private final MeterRegistry registry;
  private final Tags tags;
  private final Map<String, Standing> scopes = new ConcurrentHashMap<>();

  private SyncMetrics(MeterRegistry registry, Tags tags) {
    this.registry = registry;
    this.tags = tags;
  }

  /** Returns a listener whose meters carry these tags, given as keys and values in turn. */
  public static SyncMetrics in(MeterRegistry registry, String... tags) {
    return new SyncMetrics(registry, Tags.of(tags));
  }

  @Override
  public void transferred(Scope scope, SyncDirection direction, long rows, long bytes) {
    Tags way = of(scope.name()).and("direction", direction.name().toLowerCase(Locale.ROOT));
    count("tidemark.sync.rows", "Rows that travelled", way, rows);
    count("tidemark.sync.bytes", "Their approximate size before compression", way, bytes);
  }

  @Override
  public void finished(SyncResult result) {
    time(result.scope(), "none", result.duration());
    count(
        "tidemark.sync.conflicts", "Conflicts settled", of(result.scope()), result.conflictCount());
    Standing standing = standing(result.scope(), result.duration());
    standing.parkedRows = (double) result.parkedRows();
    standing.currentAsOf = startOf(result.duration());
  }

  @Override
  public void failed(Scope scope, SyncException failure, Duration duration) {
    time(scope.name(), failure.getClass().getSimpleName(), duration);
    // A link that has never worked must show a growing lag too.
    standing(scope.name(), duration);
  }

  private Standing standing(String scope, Duration elapsed) {
    return scopes.computeIfAbsent(
        scope,
        _ -> {
          Standing standing = new Standing(startOf(elapsed));
          Gauge.builder("tidemark.sync.parked", () -> standing.parkedRows)
              .description("Rows parked on either side after the last sync")
              .tags(of(scope))
              .register(registry);
          TimeGauge.builder(
                  "tidemark.sync.lag", () -> now() - standing.currentAsOf, TimeUnit.NANOSECONDS)
              .description("Time since the start of the last sync that succeeded")
              .tags(of(scope))
              .register(registry);
          return standing;
        });
  }

  private void time(String scope, String exception, Duration duration) {
    Timer.builder("tidemark.sync.duration")
        .description("Syncs, with their retries")
        .tags(of(scope).and("exception", exception))
        .register(registry)
        .record(duration);
  }

  private void count(String name, String description, Tags all, long amount) {
    Counter.builder(name)
        .description(description)
        .tags(all)
        .register(registry)
        .increment((double) amount);
  }

  private Tags of(String scope) {
    return tags.and("scope", scope);
  }

  private long startOf(Duration elapsed) {
    return now() - elapsed.toNanos();
  }

  private long now() {
    return registry.config().clock().monotonicTime();
  }

  private static final class Standing {
    volatile double parkedRows = Double.NaN;
    volatile long currentAsOf;

    Standing(long currentAsOf) {
      this.currentAsOf = currentAsOf;
    }
  }
}
