package dev.tidemark.engine.internal.apply;

import static java.util.Objects.requireNonNull;

import dev.tidemark.api.protocol.Version;
import dev.tidemark.api.schema.TableName;
import dev.tidemark.engine.internal.hash.RowKey;
import dev.tidemark.engine.internal.slice.Past;
import dev.tidemark.engine.internal.slice.Slicer;
import dev.tidemark.engine.internal.slice.Standing;
import dev.tidemark.engine.internal.store.Sealer;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * Finds a member's inserts under the key of a row that it once held and may have evicted. Its ticks
 * and its Knowledge say that it has seen that row, although its host saw none there.
 */
final class BlindInserts {
  private BlindInserts() {}

  static Set<RowPlan> among(Work work, TargetTable table, List<RowPlan> plans) throws SQLException {
    List<RowPlan> anew =
        table.slice == null
            ? List.of()
            : plans.stream().filter(BlindInserts::replacesAnotherRow).toList();
    if (anew.isEmpty()) {
      return Set.of();
    }
    // The move that has brought the row back may be pending still.
    long forgotten = 0;
    for (TableName name : work.schema().view(work.scope()).slices().keySet()) {
      Sealer.seal(
          work.tx(), work.schema().table(name), work.connection(), work.deadline(), version -> {});
      forgotten = Math.max(forgotten, requireNonNull(work.ledger(name)).forgottenTick);
    }
    work.tables().values().forEach(each -> each.filling = false);
    long since = anew.stream().mapToLong(BlindInserts::heldSince).min().orElseThrow();
    Past past = new Past(since, work.tx().database().ledgers().trail(), _ -> Map.of());
    Map<RowKey, Standing> standings =
        new Slicer(work.connection(), work.schema(), work.scope(), past)
            .standings(table.name(), RowPlan.keys(anew));
    long unknown = forgotten;
    return anew.stream()
        .filter(plan ->
            Math.max(unknown, requireNonNull(standings.get(plan.key)).lastMove()) > heldSince(plan))
        .collect(Collectors.toSet());
  }

  private static boolean replacesAnotherRow(RowPlan plan) {
    Version sent = requireNonNull(plan.incoming).version();
    return plan.stored != null
        && plan.operation() == RowPlan.Operation.UPDATE
        && !Objects.equals(sent.birth(), plan.stored.version().birth())
        && !plan.stored.version().vector().covers(sent.vector());
  }

  private static long heldSince(RowPlan plan) {
    return requireNonNull(plan.stored).tick();
  }
}
