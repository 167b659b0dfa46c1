package dev.tidemark.engine.internal.apply;

import static java.util.Objects.requireNonNull;

import dev.tidemark.api.Side;
import dev.tidemark.api.protocol.Dot;
import dev.tidemark.api.protocol.Version;
import dev.tidemark.engine.dialect.PendingLog;
import dev.tidemark.engine.dialect.RowUpdate;
import dev.tidemark.engine.internal.hash.RowKey;
import dev.tidemark.engine.internal.store.Rows;
import dev.tidemark.engine.value.Values;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Finds out what a database made of the rows written to it, where it may have changed them. */
final class ReadBack {
  private ReadBack() {}

  /** A trigger that swallows a write must not pass for one that took it. */
  static void checkNoneWasCancelled(
      Work work, TargetTable table, List<RowPlan> plans, boolean exist) throws SQLException {
    List<@Nullable Object[]> keys = plans.stream().map(plan -> plan.key.values()).toList();
    int present =
        table.rows.contains(work.connection(), table.schema().primaryKey(), keys).cardinality();
    if (present != (exist ? plans.size() : 0)) {
      throw new SQLException("A trigger cancelled the write, or changed the row's key.", "23000");
    }
  }

  /**
   * Gives a row that the database altered a version of its own, so that the source gets the altered
   * values. A row that arrives as such a touch-up is made to keep its values instead: triggers on
   * both sides would pass it to and fro for ever.
   */
  static void run(Work work, TargetTable table, List<RowPlan> written) throws SQLException {
    if (table.rewritesRows) {
      Map<RowPlan, RowUpdate> again = altered(work, table, written);
      for (RowPlan plan : List.copyOf(again.keySet())) {
        RowUpdate update = requireNonNull(again.get(plan));
        if (hasItsSay(work, plan)) {
          touchUp(work, plan);
          again.remove(plan);
        } else if (table.sameContent(update.before(), update.after())) {
          again.remove(plan);
        }
      }
      overwrite(work, table, List.copyOf(again.values()));
      // Where this database cannot keep the values, the source's may. Each tries that once.
      altered(work, table, List.copyOf(again.keySet()))
          .forEach((plan, update) -> {
            if (!table.sameContent(update.before(), update.after())
                && !heldTouchUpOfTheSameWrite(plan)) {
              touchUp(work, plan);
            }
          });
    }
    if (table.loggedOwnWrites) {
      dropOwnEntries(work, table, written);
    }
  }

  /** Returns the rows that are stored otherwise than they were written, with the way back. */
  private static Map<RowPlan, RowUpdate> altered(
      Work work, TargetTable table, List<RowPlan> written) throws SQLException {
    List<RowPlan> live =
        written.stream().filter(plan -> plan.after != null && plan.version != null).toList();
    List<@Nullable Object @Nullable []> stored =
        Rows.find(
            work.connection(),
            table.rows,
            live.stream().map(plan -> plan.key.values()).toList(),
            false);
    Map<RowPlan, RowUpdate> altered = new LinkedHashMap<>();
    for (int i = 0; i < live.size(); i++) {
      @Nullable Object[] row = stored.get(i);
      @Nullable Object[] sent = requireNonNull(live.get(i).after);
      if (row != null && differ(row, sent)) {
        altered.put(live.get(i), new RowUpdate(row, sent));
      }
    }
    return altered;
  }

  /** A hub's triggers act on every write once, even on one that another's have touched up. */
  private static boolean hasItsSay(Work work, RowPlan plan) {
    Version version = requireNonNull(plan.version);
    Version held = plan.heldVersion(work.tx().ledger());
    return version.kind() != Version.Kind.TOUCH_UP
        || (work.side() == Side.REMOTE
            && (held == null || !version.origin().isKnownTo(held.vector())));
  }

  private static boolean heldTouchUpOfTheSameWrite(RowPlan plan) {
    return plan.stored != null
        && plan.stored.version().kind() == Version.Kind.TOUCH_UP
        && plan.stored.version().origin().equals(requireNonNull(plan.version).origin());
  }

  private static void touchUp(Work work, RowPlan plan) {
    plan.version = touchedUp(requireNonNull(plan.version), work.tx().dot());
    plan.asSent = false;
  }

  private static boolean differ(@Nullable Object[] one, @Nullable Object[] other) {
    return IntStream.range(0, one.length).anyMatch(i -> !Values.same(one[i], other[i]));
  }

  static Version touchedUp(Version version, Dot now) {
    return new Version(
        version.vector().with(now.replica(), now.tick()),
        version.origin(),
        version.time(),
        version.birth(),
        Version.Kind.TOUCH_UP);
  }

  private static void overwrite(Work work, TargetTable table, List<RowUpdate> updates)
      throws SQLException {
    if (updates.isEmpty()) {
      return;
    }
    try {
      work.tx().mute(null);
      table.loggedOwnWrites = true;
      work.tx()
          .atomically(() ->
              work.dialect()
                  .overwrite(work.connection(), table.tracked.capture(), table.rows, updates));
    } catch (SQLException e) {
      if (!work.dialect().transactions().classify(e).blamesRows()) {
        throw e;
      }
    }
  }

  // The written rows are locked and were sealed before, so their entries are all this pass's own.
  private static void dropOwnEntries(Work work, TargetTable table, List<RowPlan> written)
      throws SQLException {
    Set<RowKey> own = Set.copyOf(RowPlan.keys(written));
    List<Object> ids = new ArrayList<>();
    PendingLog log = table.tracked.log();
    log.scan(
        work.connection(),
        (id, operation, time, exists, values) -> {
          if (own.contains(table.tracked.key(values))) {
            ids.add(id);
          }
        });
    if (!ids.isEmpty()) {
      log.delete(work.connection(), ids);
    }
    table.loggedOwnWrites = false;
  }
}
