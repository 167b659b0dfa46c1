package dev.tidemark.engine.internal.admin;

import dev.tidemark.api.protocol.Deadline;
import dev.tidemark.api.protocol.KeyRange;
import dev.tidemark.api.schema.Column;
import dev.tidemark.api.schema.TableName;
import dev.tidemark.api.schema.ValueKind;
import dev.tidemark.engine.dialect.KeyCounter;
import dev.tidemark.engine.internal.store.Database;
import dev.tidemark.engine.internal.store.KnownSchema;
import dev.tidemark.engine.internal.store.Pager;
import dev.tidemark.engine.internal.store.Rows;
import dev.tidemark.engine.internal.store.TableLedger;
import dev.tidemark.engine.internal.store.TrackedTable;
import dev.tidemark.engine.internal.store.Transaction;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The generated keys that a replica may draw. A hub moves its own counter past each range that it
 * grants, so it needs to remember none of them.
 */
public final class KeyStock {
  private static final long SMALLEST_RANGE = 16;
  private static final long MOST_GROWTH = 128;

  private KeyStock() {}

  public static long wanted(Database database, TableName name) {
    return database.peek(
        "look at the keys of table " + name,
        connection -> {
          KnownSchema known = database.schema(connection);
          TrackedTable table = known.table(name);
          Optional<KeyCounter> counter = counterOf(table).filter(KeyCounter::keepsToRange);
          TableLedger ledger = database.ledgers().read(connection, known).orElseThrow().of(table);
          KeyRange range = ledger.keyRange;
          if (counter.isEmpty() || (range == null && ledger.keepsOwnCounter)) {
            return 0L;
          }
          if (range == null) {
            return counter.get().isShared(connection) ? 0 : firstRange(table);
          }
          boolean halfUsed = left(range, counter.get().peek(connection)) < range.count() / 2;
          return halfUsed ? Math.min(2 * range.count(), MOST_GROWTH * firstRange(table)) : 0;
        });
  }

  public static Optional<KeyRange> reserve(
      Database database, TableName name, long wanted, Deadline deadline) {
    TrackedTable table = database.schema().table(name);
    Optional<KeyCounter> counter = counterOf(table);
    if (counter.isEmpty()) {
      return Optional.empty();
    }
    return database.locked(
        "reserve keys of table " + name,
        deadline,
        tx -> {
          reseed(tx, table, table.schema().keyColumns());
          TableLedger ledger = tx.ledger().of(table);
          long next = counter.get().peek(tx.connection());
          // A share of what is left, so that there is always some for the next member.
          long left =
              ledger.keyRange == null
                  ? (greatestKey(table) - Math.max(0, next)) / 16
                  : left(ledger.keyRange, next) / 4;
          long count = Math.min(Math.min(wanted, MOST_GROWTH * firstRange(table)), left);
          if (count < SMALLEST_RANGE) {
            return Optional.empty();
          }
          ledger.keepsOwnCounter = true;
          tx.makeDurable();
          return Optional.of(new KeyRange(counter.get().reserve(tx.connection(), count), count));
        });
  }

  public static void use(Database database, TableName name, KeyRange range, Deadline deadline) {
    TrackedTable table = database.schema().table(name);
    database.change(
        "take a range of keys for table " + name,
        deadline,
        tx -> {
          TableLedger ledger = tx.ledger().of(table);
          if (range.first() > greatestKey(table) - range.count()) {
            ledger.keepsOwnCounter = true; // Its key is narrower than the hub's.
            ledger.keyRange = null;
            return;
          }
          ledger.keyRange = range;
          counterOf(table).orElseThrow().restart(tx.connection(), range.first());
          reseed(tx, table, table.schema().keyColumns());
        });
  }

  /** Moves counters past the values that rows have brought, and a key's only within its range. */
  public static void reseed(Transaction tx, TrackedTable table, List<Column> columns)
      throws SQLException {
    List<Column> identities = new ArrayList<>(columns);
    identities.removeIf(column -> !column.generation().isIdentity());
    KeyRange range = tx.ledger().of(table).keyRange;
    Optional<KeyCounter> counter =
        range == null || identities.isEmpty() ? Optional.empty() : counterOf(table);
    if (range != null
        && counter.isPresent()
        && staysInRange(tx.connection(), table, counter.get(), range)) {
      identities.removeAll(table.schema().keyColumns());
    }
    if (!identities.isEmpty()) {
      table
          .keyAnd(identities.stream().map(Column::name).toList())
          .reseed(tx.connection(), identities);
    }
  }

  private static boolean staysInRange(
      Connection connection, TrackedTable table, KeyCounter counter, KeyRange range)
      throws SQLException {
    long next = counter.peek(connection);
    if (left(range, next) == 0) {
      return false;
    }
    long free = next;
    Pager taken =
        new Pager(
            table.keyAnd(List.of()),
            table.schema().primaryKey(),
            List.of(next - 1),
            range.first() + range.count() - 1);
    while (!taken.isDone()) {
      for (@Nullable Object[] key : taken.next(connection, 4096)) {
        free = Rows.number(key, 0) + 1;
      }
    }
    long drawnMeanwhile = free == next ? next : counter.peek(connection);
    if (free > drawnMeanwhile) {
      counter.reserve(connection, free - drawnMeanwhile);
    }
    return left(range, free) > 0;
  }

  private static long left(KeyRange range, long next) {
    return next < range.first() ? 0 : Math.max(0, range.first() + range.count() - next);
  }

  private static Optional<KeyCounter> counterOf(TrackedTable table) {
    return table.schema().keyColumns().getFirst().kind() == ValueKind.INTEGER
        ? table.keyAnd(List.of()).keyCounter()
        : Optional.empty();
  }

  private static long firstRange(TrackedTable table) {
    long greatest = greatestKey(table);
    return greatest > Integer.MAX_VALUE
        ? 1_000_000
        : greatest > Short.MAX_VALUE ? 10_000 : greatest / 256;
  }

  private static long greatestKey(TrackedTable table) {
    int bits = table.schema().keyColumns().getFirst().type().size();
    return bits == 0 ? Long.MAX_VALUE : (1L << (bits - 1)) - 1;
  }
}
