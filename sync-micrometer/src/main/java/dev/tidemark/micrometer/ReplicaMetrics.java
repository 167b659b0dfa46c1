package dev.tidemark.micrometer;

import dev.tidemark.api.Member;
import dev.tidemark.api.ReplicaStatus;
import dev.tidemark.api.SyncProvider;
import dev.tidemark.api.TableStatus;
import io.micrometer.core.instrument.Clock;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tags;
import io.micrometer.core.instrument.TimeGauge;
import io.micrometer.core.instrument.binder.MeterBinder;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;

/**
 * Gauges of one database's {@link SyncProvider#status}, which is read at most every ten seconds.
 * They suit a hub, whose members run the syncs. Their number does not grow with tables or members.
 *
 * <pre>{@code
 * ReplicaMetrics.of(hub).bindTo(registry);
 * }</pre>
 */
public final class ReplicaMetrics implements MeterBinder {
  private static final String PREFIX = "tidemark.replica.";

  private final SyncProvider provider;
  private final Tags tags;

  private ReplicaMetrics(SyncProvider provider, Tags tags) {
    this.provider = provider;
    this.tags = tags;
  }

  /** Returns gauges that carry these tags, given as keys and values in turn. */
  public static ReplicaMetrics of(SyncProvider provider, String... tags) {
    return new ReplicaMetrics(provider, Tags.of(tags));
  }

  @Override
  public void bindTo(MeterRegistry registry) {
    Clock clock = registry.config().clock();
    StatusCache cache = new StatusCache(provider, clock);
    for (Figure figure : figures()) {
      Gauge.builder(PREFIX + figure.name(), () -> cache.get(figure.value()))
          .description(figure.description())
          .tags(tags)
          .register(registry);
    }
    TimeGauge.builder(
            PREFIX + "lag",
            () -> cache.get(status -> longestLag(status, clock.wallTime())),
            TimeUnit.MILLISECONDS)
        .description("The longest time since the last sync of a member with unread changes")
        .tags(tags)
        .register(registry);
  }

  private static List<Figure> figures() {
    return List.of(
        new Figure("pending", "Changes that no replica has read", sum(TableStatus::pendingChanges)),
        new Figure("tombstones", "Deleted rows that are remembered", sum(TableStatus::tombstones)),
        new Figure("parked", "Incoming rows that were not applied", sum(TableStatus::parkedRows)),
        new Figure("tracking.bytes", "Space that tracking takes", sum(TableStatus::trackingBytes)),
        new Figure("members", "Members that are not retired", status -> members(status).count()),
        new Figure(
            "outdated.members",
            "Members that have missed purged deletes",
            status -> members(status).filter(Member::outdated).count()));
  }

  private static ToLongFunction<ReplicaStatus> sum(ToLongFunction<TableStatus> figure) {
    return status -> status.tables().stream().mapToLong(figure).sum();
  }

  private static long longestLag(ReplicaStatus status, long now) {
    return members(status)
        .filter(member -> member.unreadChanges() > 0 || member.outdated())
        .mapToLong(member -> now - member.lastSync().toEpochMilli())
        .reduce(0, Math::max);
  }

  private static Stream<Member> members(ReplicaStatus status) {
    return status.members().stream().filter(member -> !member.retired());
  }

  private record Figure(String name, String description, ToLongFunction<ReplicaStatus> value) {}
}
