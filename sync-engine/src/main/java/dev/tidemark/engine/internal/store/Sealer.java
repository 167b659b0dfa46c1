package dev.tidemark.engine.internal.store;

import static java.util.stream.Collectors.toMap;

import dev.tidemark.api.Knowledge;
import dev.tidemark.api.protocol.Deadline;
import dev.tidemark.api.protocol.Dot;
import dev.tidemark.api.protocol.Version;
import dev.tidemark.engine.dialect.Capture;
import dev.tidemark.engine.dialect.Transactions;
import dev.tidemark.engine.internal.hash.RowKey;
import dev.tidemark.engine.internal.slice.EarlierVersion;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Folds a table's pending entries into its version table under the transaction's tick, and deletes
 * exactly those entries. Only committed entries are visible, so ticks follow commit order.
 */
public final class Sealer {
  private static final int CHUNK = 10_000;
  private static final int WHOLE_ROWS = 500;

  private final Transaction tx;
  private final TrackedTable table;
  private final Connection reader;
  private final Deadline deadline;
  private final Outlet outlet;
  private final Map<RowKey, Fold> folds = new LinkedHashMap<>();
  private final List<Object> entryIds = new ArrayList<>();

  private boolean afterFork;

  private Sealer(
      Transaction tx, TrackedTable table, Connection reader, Deadline deadline, Outlet outlet) {
    this.reader = reader;
    this.tx = tx;
    this.table = table;
    this.deadline = deadline;
    this.outlet = outlet;
  }

  /** Seals the entries that {@code reader} sees, which may be the transaction's own connection. */
  public static void seal(
      Transaction tx, TrackedTable table, Connection reader, Deadline deadline, Outlet outlet)
      throws SQLException {
    new Sealer(tx, table, reader, deadline, outlet).run();
  }

  /**
   * Seals a database that has been restored or copied. A row that has come and gone leaves a
   * tombstone, since the other history may have sent its insert.
   */
  public static void sealAfterFork(Transaction tx, TrackedTable table, Deadline deadline)
      throws SQLException {
    Sealer sealer = new Sealer(tx, table, tx.connection(), deadline, version -> {});
    sealer.afterFork = true;
    sealer.run();
  }

  private void run() throws SQLException {
    table.log().scan(reader, this::add);
    flushVersions();
    flushEntries();
  }

  private void add(Object id, int operation, long time, boolean exists, @Nullable Object[] values)
      throws SQLException {
    RowKey key = table.key(values);
    Fold fold = folds.get(key);
    if (fold == null) {
      if (folds.size() == (table.needs().merged() ? WHOLE_ROWS : CHUNK)) {
        flushVersions();
      }
      fold = new Fold();
      folds.put(key, fold);
    }
    fold.add(operation, time, exists);
    int keySize = key.values().length;
    if (operation != Capture.INSERT && values.length > keySize) {
      fold.addOld(Arrays.copyOfRange(values, keySize, values.length), table.filterColumns().size());
    }
    entryIds.add(id);
    if (entryIds.size() == CHUNK) {
      flushEntries();
    }
  }

  private void flushEntries() throws SQLException {
    deadline.check();
    if (!entryIds.isEmpty()) {
      List<Object> ids = List.copyOf(entryIds);
      outlet.write(ids.size(), () -> table.log().delete(tx.connection(), ids));
      entryIds.clear();
    }
  }

  private void flushVersions() throws SQLException {
    if (folds.isEmpty()) {
      return;
    }
    TableLedger ledger = tx.ledger().of(table);
    List<RowKey> keys = List.copyOf(folds.keySet());
    @Nullable RowVersion[] held = outlet.held(tx, table, keys);
    VersionTable.Writer writer = table.versions().writer();
    List<String> watched = table.capture().watched();
    List<@Nullable Object @Nullable []> present =
        watched.isEmpty()
            ? Collections.nCopies(keys.size(), null)
            : table.valuesOf(reader, watched, keys);
    Trail.Writer trail = tx.database().ledgers().trail().writer(tx, table);
    Version baseline = Version.baseline(ledger.baseline);
    int filtered = table.filterColumns().size();
    int position = 0;
    for (Fold fold : folds.values()) {
      RowVersion old = held[position];
      @Nullable Object[] now = fold.exists ? present.get(position) : null;
      RowKey key = keys.get(position++);
      if (afterFork || !fold.cameAndWent() || (old != null && !old.deleted())) {
        List<Departure> departures =
            filtered == 0
                ? List.of()
                : trail.changed(
                    key,
                    old,
                    fold.earlierFilterValues(),
                    now == null ? null : Arrays.copyOf(now, filtered));
        List<String> changed = changedColumns(fold, now);
        RowVersion sealed =
            new RowVersion(
                key,
                next(fold, old, baseline, changed),
                !fold.exists,
                tx.dot().tick(),
                null,
                departures,
                changed == null || fold.mayLackOldValues
                    ? List.of()
                    : EarlierVersion.afterUpdate(table, ledger, old, changed));
        writer.put(sealed, old != null);
        ledger.changedTick = sealed.tick();
        tx.noteAuthored();
        outlet.sealed(sealed);
      }
    }
    outlet.write(
        keys.size(),
        () -> {
          writer.flush(tx.connection());
          trail.flush();
        });
    folds.clear();
  }

  /** Returns the columns that an update has changed, or null if the row counts as a whole. */
  private @Nullable List<String> changedColumns(Fold fold, @Nullable Object @Nullable [] now) {
    if (!table.needs().merged() || fold.wasBorn() || now == null) {
      return null;
    }
    return IntStream.range(0, now.length)
        .filter(i -> fold.changed(i, now[i]))
        .mapToObj(table.capture().watched()::get)
        .toList();
  }

  private Version next(
      Fold fold, @Nullable RowVersion old, Version baseline, @Nullable List<String> changed) {
    Dot dot = tx.dot();
    // An insert does not inherit the baseline: it has not seen a row of that key elsewhere.
    Version ancestor =
        old != null ? old.version() : fold.wasBorn() || fold.cameAndWent() ? null : baseline;
    // An evicted row lives on elsewhere, and this is another with its key. And a first sync may
    // have taken a row for a baseline row while its insert was still pending.
    if (ancestor != null
        && (ancestor.kind() == Version.Kind.EVICTED
            || (fold.wasBorn() && ancestor.kind() == Version.Kind.BASELINE))) {
      ancestor = null;
    }
    Knowledge seen = ancestor == null ? Knowledge.EMPTY : ancestor.vector();
    Dot birth = fold.wasBorn() || ancestor == null ? dot : ancestor.birth();
    Knowledge vector = seen.with(dot.replica(), dot.tick());
    // Filling a new column keeps the origin, so that an edit which has seen that wins silently.
    Version version =
        fold.time == Capture.FILLED && ancestor != null
            ? new Version(
                vector,
                ancestor.origin(),
                ancestor.time(),
                birth,
                Version.Kind.TOUCH_UP,
                ancestor.edits())
            : new Version(
                vector,
                dot,
                fold.time,
                birth,
                mayBeRepeated(fold) ? Version.Kind.TOUCH_UP : Version.Kind.WRITE);
    return changed == null || ancestor == null
        ? version
        : version.withEdits(
            ColumnEdits.with(
                ancestor, changed.stream().collect(toMap(column -> column, column -> dot))));
  }

  /** Returns whether the other history may have sent this very insert, under a key that it drew. */
  private boolean mayBeRepeated(Fold fold) {
    return afterFork
        && (fold.wasBorn() || fold.cameAndWent())
        && table.schema().keyColumns().stream().anyMatch(key -> key.generation().isIdentity());
  }

  /** Hears of each version that a seal makes, and may put off the writes. */
  @FunctionalInterface
  public interface Outlet {
    void sealed(RowVersion version);

    /** Returns the version of each key, as it is after all writes so far. */
    default @Nullable RowVersion[] held(Transaction tx, TrackedTable table, List<RowKey> keys)
        throws SQLException {
      return table.versions().find(tx.connection(), keys);
    }

    /** Runs a write of so many rows, after the earlier ones and before the commit. */
    default void write(int rows, Transactions.Writes writes) throws SQLException {
      writes.run();
    }
  }
}
