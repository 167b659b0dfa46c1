package dev.tidemark.engine.internal.admin;

import dev.tidemark.api.protocol.LargeBytes;
import dev.tidemark.api.protocol.Unchanged;
import dev.tidemark.api.schema.Column;
import dev.tidemark.engine.dialect.Capture;
import dev.tidemark.engine.dialect.SqlTable;
import dev.tidemark.engine.internal.hash.Hashes;
import dev.tidemark.engine.internal.hash.RowKey;
import dev.tidemark.engine.internal.store.LiftedRows;
import dev.tidemark.engine.internal.store.PageSize;
import dev.tidemark.engine.internal.store.Pager;
import dev.tidemark.engine.internal.store.TrackedTable;
import dev.tidemark.engine.internal.store.Transaction;
import dev.tidemark.engine.value.Conversions;
import dev.tidemark.engine.value.MisfitException;
import dev.tidemark.engine.value.Values;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Finds the writes that a table took while it had no triggers, by a copy of its rows from before,
 * and logs them as the triggers would have. One that they logged as well does no harm twice.
 */
final class UntrackedWrites {
  private static final long PAGE_BYTES = 2 << 20;
  private static final int LONGEST_KEPT = 32;

  private final Lift lift;
  private final TrackedTable table;
  private final LiftedRows lifted;
  private final SqlTable rows;
  private final List<Column> columns;

  UntrackedWrites(Lift lift, TrackedTable table) {
    this.lift = lift;
    this.table = table;
    this.lifted = lift.database().ledgers().lifted();
    this.rows =
        table.keyAnd(
            table.schema().columns().stream()
                .filter(column ->
                    column.insertable() && !table.capture().ignored().contains(column.name()))
                .map(Column::name)
                .toList());
    this.columns = rows.schema().columns();
  }

  void copyRows() {
    lift.step(tx -> lifted.start(tx.connection(), table.id(), rows.schema().columnNames()));
    forEachPage((tx, page) ->
        lifted.add(tx.connection(), table, page.stream().map(this::shortened).toList()));
    lift.step(tx -> lift.entry(tx).orElseThrow().copied = true);
  }

  // The log needs the old values of the key and the watched columns. For the rest a hash will do.
  private @Nullable Object[] shortened(@Nullable Object[] row) {
    @Nullable Object[] copy = row.clone();
    for (int i = rows.key().size(); i < row.length; i++) {
      int length =
          row[i] instanceof String text
              ? text.length()
              : LargeBytes.inMemory(row[i]) instanceof byte[] bytes ? bytes.length : 0;
      if (length > LONGEST_KEPT && !table.capture().watched().contains(columns.get(i).name())) {
        copy[i] = new Unchanged(Hashes.ofValue(row[i]));
      }
    }
    return copy;
  }

  /** The triggers must be back, so that nothing is missed after the comparison either. */
  void log() {
    List<String> before = new ArrayList<>();
    lift.step(tx -> {
      before.addAll(lifted.columns(tx.connection(), table.id()));
      ChangedColumns.renames(
              tx, lift.database().schema(tx.connection()), table, name -> !before.contains(name))
          .forEach((name, earlier) -> Collections.replaceAll(before, earlier, name));
    });
    forEachPage((tx, page) -> logInsertsAndUpdates(tx, page, before));
    Pager copies = lifted.all(table.id());
    lift.forEachPage(copies, tx -> logDeletes(tx, lifted.next(tx.connection(), copies), before));
  }

  private void logInsertsAndUpdates(
      Transaction tx, List<@Nullable Object[]> page, List<String> before) throws SQLException {
    int[] was = rows.schema().columnNames().stream().mapToInt(before::indexOf).toArray();
    List<@Nullable Object @Nullable []> copies = lifted.find(tx.connection(), table, page);
    List<@Nullable Object[]> entries = new ArrayList<>();
    for (int i = 0; i < page.size(); i++) {
      @Nullable Object[] row = page.get(i);
      @Nullable Object[] old = copies.get(i);
      if (old == null) {
        entries.add(entry(Capture.INSERT, tx.now(), row, List.of()));
      } else if (anyColumn(
          column -> was[column] >= 0 && !isSame(old[was[column]], row[column], column))) {
        entries.add(entry(Capture.UPDATE, tx.now(), old, before));
      } else if (anyColumn(
          column -> was[column] < 0 && !Values.isBlank(row[column], columns.get(column)))) {
        entries.add(entry(Capture.UPDATE, Capture.FILLED, old, before));
      }
    }
    append(tx, entries);
  }

  private void logDeletes(Transaction tx, List<@Nullable Object[]> copies, List<String> before)
      throws SQLException {
    List<RowKey> keys = copies.stream().map(table::key).toList();
    List<@Nullable Object @Nullable []> found =
        table.valuesOf(tx.connection(), table.schema().primaryKey(), keys);
    List<@Nullable Object[]> entries = new ArrayList<>();
    for (int i = 0; i < keys.size(); i++) {
      @Nullable Object[] key = found.get(i);
      if (key == null || !table.key(key).equals(keys.get(i))) {
        entries.add(entry(Capture.DELETE, tx.now(), copies.get(i), before));
      }
    }
    append(tx, entries);
  }

  private boolean anyColumn(IntPredicate test) {
    return IntStream.range(rows.key().size(), columns.size()).anyMatch(test);
  }

  /** A value that has only moved to a wider type is the same. */
  private boolean isSame(@Nullable Object old, @Nullable Object now, int column) {
    if (old instanceof Unchanged unchanged) {
      return unchanged.hash() == Hashes.ofValue(now);
    }
    try {
      return Values.same(old, now)
          || (old != null
              && !old.getClass().isInstance(now)
              && Values.same(Conversions.fit(old, columns.get(column).type()), now));
    } catch (MisfitException e) {
      return false;
    }
  }

  private @Nullable Object[] entry(
      int operation, long time, @Nullable Object[] row, List<String> names) {
    List<@Nullable Object> entry = new ArrayList<>(List.of((long) operation, time));
    entry.addAll(Arrays.asList(row).subList(0, rows.key().size()));
    for (String watched : table.capture().watched()) {
      Object old = names.contains(watched) ? row[names.indexOf(watched)] : null;
      entry.add(old instanceof Unchanged ? null : old);
    }
    return entry.toArray();
  }

  private void append(Transaction tx, List<@Nullable Object[]> entries) throws SQLException {
    if (!entries.isEmpty()) {
      table.log().append(tx.connection(), entries);
    }
  }

  private void forEachPage(PageStep step) {
    Pager pages = Pager.byKey(rows);
    PageSize size = new PageSize(rows.schema(), PAGE_BYTES);
    lift.forEachPage(
        pages,
        tx -> {
          List<@Nullable Object[]> page = pages.next(tx.connection(), size.rows(), size.bytes());
          size.learn(page);
          step.run(tx, page);
        });
  }

  private interface PageStep {
    void run(Transaction tx, List<@Nullable Object[]> page) throws SQLException;
  }
}
