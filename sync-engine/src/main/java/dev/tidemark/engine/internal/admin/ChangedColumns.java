package dev.tidemark.engine.internal.admin;

import static java.util.stream.Collectors.toSet;

import dev.tidemark.api.schema.Column;
import dev.tidemark.engine.dialect.SqlTable;
import dev.tidemark.engine.internal.hash.Hashes;
import dev.tidemark.engine.internal.store.ColumnHistory;
import dev.tidemark.engine.internal.store.KnownSchema;
import dev.tidemark.engine.internal.store.PageSize;
import dev.tidemark.engine.internal.store.Pager;
import dev.tidemark.engine.internal.store.TableLedger;
import dev.tidemark.engine.internal.store.Touches;
import dev.tidemark.engine.internal.store.TrackedTable;
import dev.tidemark.engine.internal.store.Transaction;
import dev.tidemark.engine.value.Values;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Brings a table's ledger into line with columns that have been renamed, dropped or added again.
 */
final class ChangedColumns {
  private static final long PAGE_BYTES = 2 << 20;

  private ChangedColumns() {}

  /** To be called before the triggers are made again. */
  static void note(Transaction tx, KnownSchema known, TrackedTable table, TableLedger entry)
      throws SQLException {
    if (!table.filterColumns().isEmpty() && !known.hasWholeLog(table)) {
      entry.forgetMoves(tx); // Pending entries lack what a filtered column held.
    }
    ColumnHistory earlier = known.capturedHistory(table.name()).orElse(null);
    if (earlier == null) {
      return;
    }
    Map<String, String> renames = renames(tx, known, table, name -> !earlier.hasHad(name));
    List<String> names = table.schema().columnNames();
    Set<Integer> present = names.stream().map(table::columnId).collect(toSet());
    for (Set<Integer> synced : List.of(entry.syncedColumns, entry.gatheredColumns)) {
      renames.forEach((name, old) -> {
        if (synced.contains(Hashes.id(old))) {
          synced.add(table.columnId(name));
        }
      });
      synced.retainAll(present);
    }
    // A replica that was away meanwhile still has the values from before the column was dropped.
    entry.touchesAll |= earlier.gone().stream().anyMatch(names::contains);
  }

  /**
   * Returns the earlier name of each new column that is an old one renamed. One that was dropped
   * and another added looks the same in the catalog, but is empty.
   */
  static Map<String, String> renames(
      Transaction tx, KnownSchema known, TrackedTable table, Predicate<String> isNew)
      throws SQLException {
    ColumnHistory history = known.history(table.schema());
    Map<String, String> renames = new HashMap<>();
    for (Column column : table.schema().columns()) {
      String earlier = history.earlierName(column.name());
      if (isNew.test(column.name())
          && !earlier.equals(column.name())
          && hasValues(tx, table, column)) {
        renames.put(column.name(), earlier);
      }
    }
    return renames;
  }

  private static boolean hasValues(Transaction tx, TrackedTable table, Column column)
      throws SQLException {
    SqlTable rows = table.keyAnd(List.of(column.name()));
    int position = rows.schema().positionOf(column.name());
    // A default such as the time would have filled a new column too.
    boolean fillsItself =
        column.expression() != null
            && column.expression().constant() == null
            && position >= rows.key().size();
    PageSize size = new PageSize(rows.schema(), PAGE_BYTES);
    for (Pager pages = Pager.byKey(rows); !fillsItself && !pages.isDone(); ) {
      List<@Nullable Object[]> page = pages.next(tx.connection(), size.rows(), size.bytes());
      size.learn(page);
      if (page.stream().anyMatch(row -> !Values.isBlank(row[position], column))) {
        return true;
      }
    }
    return false;
  }

  static void touchAllIfDue(Transaction tx, TrackedTable table) throws SQLException {
    TableLedger entry = tx.ledger().of(table);
    if (entry.touchesAll) {
      Touches.logForEveryRow(tx, table);
    }
    entry.touchesAll = false;
  }
}
