package dev.tidemark.engine;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.tidemark.api.TableResult;
import dev.tidemark.api.protocol.TableState;
import dev.tidemark.api.schema.TableName;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Remembers where a sync found nothing to do, so that the next need not look at each table. */
final class IdleLinks {
  // By identity: a replica returns the same states for as long as nothing changes.
  private static final Cache<Map<TableName, TableState>, Idle> LAST =
      Caffeine.newBuilder().weakKeys().executor(Runnable::run).build();

  private IdleLinks() {}

  static void remember(Link link, List<TableResult> tables) {
    LAST.put(link.local().state().tables(), new Idle(restOf(link), tables));
  }

  static Optional<List<TableResult>> recall(Link link) {
    return Optional.ofNullable(LAST.getIfPresent(link.local().state().tables()))
        .filter(idle -> idle.rest().equals(restOf(link)))
        .map(Idle::tables);
  }

  private static List<Object> restOf(Link link) {
    return List.of(
        link.plan(),
        link.slice(),
        link.remote().state().tables(),
        link.local().state().resumePoint() == null,
        link.remote().state().resumePoint() == null);
  }

  private record Idle(List<Object> rest, List<TableResult> tables) {}
}
