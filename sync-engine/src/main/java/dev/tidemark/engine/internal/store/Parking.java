package dev.tidemark.engine.internal.store;

import dev.tidemark.api.ReplicaId;
import dev.tidemark.engine.dialect.RowUpdate;
import dev.tidemark.engine.dialect.SqlTable;
import dev.tidemark.engine.internal.hash.RowKey;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The table of parked rows: one entry for each table, key and source. */
public final class Parking {
  private static final int PAGE_ROWS = 4096;
  private static final long PAGE_BYTES = 4 << 20;

  private final SqlTable parked;

  Parking(SqlTable parked) {
    this.parked = parked;
  }

  /** Returns the source's entry for each key, or null where there is none. */
  public @Nullable ParkedEntry[] find(
      Transaction tx, TrackedTable table, List<RowKey> keys, ReplicaId source) throws SQLException {
    return find(tx.connection(), tx.ledger().of(table), table, keys, source);
  }

  public @Nullable ParkedEntry[] find(
      Connection connection,
      TableLedger ledger,
      TrackedTable table,
      List<RowKey> keys,
      ReplicaId source)
      throws SQLException {
    @Nullable ParkedEntry[] found = new ParkedEntry[keys.size()];
    if (!keys.isEmpty() && ledger.lacksSentRows()) {
      parked.match(
          connection,
          parked.schema().primaryKey(),
          keys.stream().map(key -> keyOf(table, key, source)).toList(),
          false,
          (probe, row) -> found[probe] = decode(table, row));
    }
    return found;
  }

  /** Returns the positions of the keys that have an entry, from any source. */
  public BitSet contains(Transaction tx, TrackedTable table, List<RowKey> keys)
      throws SQLException {
    return contains(tx, table, keys, entry -> true);
  }

  /** The same, counting only some entries. */
  public BitSet contains(
      Transaction tx, TrackedTable table, List<RowKey> keys, Predicate<ParkedEntry> counts)
      throws SQLException {
    BitSet found = new BitSet();
    if (!keys.isEmpty() && tx.ledger().of(table).lacksSentRows()) {
      List<@Nullable Object[]> probes =
          keys.stream()
              .<@Nullable Object[]>map(key -> new Object[] {(long) table.id(), key.asBytes()})
              .toList();
      parked.match(
          tx.connection(),
          List.of("table_id", "row_key"),
          probes,
          false,
          (probe, row) -> found.set(probe, found.get(probe) || counts.test(decode(table, row))));
    }
    return found;
  }

  /** Walks a table's entries. */
  public Cursor entries(TrackedTable table) {
    return new Cursor(table);
  }

  public Writer writer(Transaction tx, TrackedTable table) {
    return new Writer(tx, table);
  }

  private static @Nullable Object[] keyOf(TrackedTable table, RowKey key, ReplicaId source) {
    return new Object[] {(long) table.id(), key.asBytes(), source.value()};
  }

  private static ParkedEntry decode(TrackedTable table, @Nullable Object[] row) {
    return ParkedEntry.decode(table, new ReplicaId(Rows.number(row, 2)), Rows.bytes(row, 3));
  }

  /** One table's entries, a page at a time. */
  public final class Cursor {
    private final TrackedTable table;
    private final Pager pager;

    private Cursor(TrackedTable table) {
      long id = table.id();
      this.table = table;
      this.pager = new Pager(parked, parked.schema().primaryKey(), List.of(id - 1), id);
    }

    public boolean hasNext() {
      return !pager.isDone();
    }

    public List<ParkedEntry> next(Connection connection) throws SQLException {
      return pager.next(connection, PAGE_ROWS, PAGE_BYTES).stream()
          .map(row -> decode(table, row))
          .toList();
    }
  }

  /** Collects changes to one table's entries, and keeps the ledger's counts in step. */
  public final class Writer {
    private final Transaction tx;
    private final TrackedTable table;
    private final List<@Nullable Object[]> inserts = new ArrayList<>();
    private final List<RowUpdate> updates = new ArrayList<>();
    private final List<@Nullable Object[]> deletes = new ArrayList<>();

    private Writer(Transaction tx, TrackedTable table) {
      this.tx = tx;
      this.table = table;
    }

    /** Replaces an entry. Either may be null, to add or to remove one. */
    public void replace(@Nullable ParkedEntry old, @Nullable ParkedEntry next) {
      if (old != null) {
        tx.ledger().of(table).countParked(old.state(), -1);
      }
      if (next != null) {
        tx.ledger().of(table).countParked(next.state(), 1);
        @Nullable Object[] key = Arrays.copyOf(keyOf(table, next.key(), next.source()), 4);
        @Nullable Object[] row = {key[0], key[1], key[2], next.encode()};
        if (old == null) {
          inserts.add(row);
        } else if (!old.equals(next)) {
          updates.add(new RowUpdate(key, row));
        }
      } else if (old != null) {
        deletes.add(keyOf(table, old.key(), old.source()));
      }
    }

    public void flush() throws SQLException {
      Rows.write(tx.connection(), parked, deletes, updates, inserts);
    }
  }

  /** Removes a table's entries, once its ledger is gone. */
  public void removeAll(Transaction tx, long tableId) throws SQLException {
    Pager pager = new Pager(parked, parked.schema().primaryKey(), List.of(tableId - 1), tableId);
    while (!pager.isDone()) {
      List<@Nullable Object[]> keys =
          pager.next(tx.connection(), PAGE_ROWS, PAGE_BYTES).stream()
              .map(parked.key()::pick)
              .toList();
      Rows.write(tx.connection(), parked, keys, List.of(), List.of());
    }
  }
}
