package dev.tidemark.engine.internal.read;

import static java.util.Objects.requireNonNull;

import dev.tidemark.api.protocol.Deadline;
import dev.tidemark.engine.dialect.PendingLog;
import dev.tidemark.engine.dialect.Transactions;
import dev.tidemark.engine.internal.hash.RowKey;
import dev.tidemark.engine.internal.store.Database;
import dev.tidemark.engine.internal.store.KnownSchema;
import dev.tidemark.engine.internal.store.Ledger;
import dev.tidemark.engine.internal.store.Parking;
import dev.tidemark.engine.internal.store.RowVersion;
import dev.tidemark.engine.internal.store.Sealer;
import dev.tidemark.engine.internal.store.Session;
import dev.tidemark.engine.internal.store.TableLedger;
import dev.tidemark.engine.internal.store.TrackedTable;
import dev.tidemark.engine.internal.store.Transaction;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiPredicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * One committed state of a replica in which every change has a durable tick.
 *
 * <p>It is opened under the replica's lock. The pending entries that it sees are sealed on the
 * lock's connection, where the snapshot cannot see the result, so their versions are kept here and
 * laid over what it reads. If they are too many to keep, a new snapshot is opened after the seal.
 */
final class Snapshot implements AutoCloseable {
  private static final int OVERLAY_ROWS = 20_000;
  private static final int MAX_ROUNDS = 3;

  private final Database database;
  private final KnownSchema schema;
  private final Map<Integer, Map<RowKey, RowVersion>> overlays = new HashMap<>();
  private final Map<Integer, Long> storedTicks = new HashMap<>();
  private @Nullable Session session;
  private @Nullable Ledger ledger;
  private int overlayRows;

  private Snapshot(Database database, KnownSchema schema) {
    this.database = database;
    this.schema = schema;
  }

  /**
   * Opens a snapshot of some tables.
   *
   * @param sharesBaseline says of a table whether its baseline is about to be sent
   */
  static Snapshot open(
      Database database,
      KnownSchema schema,
      List<TrackedTable> tables,
      BiPredicate<Integer, TableLedger> sharesBaseline,
      Deadline deadline)
      throws SQLException {
    Snapshot snapshot = new Snapshot(database, schema);
    try {
      if (database.takeUnsealed(tables) || !snapshot.openWithoutLock(tables, sharesBaseline)) {
        int round = 1;
        while (!snapshot.openAndSeal(tables, sharesBaseline, round++ == MAX_ROUNDS, deadline)) {
          snapshot.close();
        }
      }
      database.dialect().transactions().flush(snapshot.connection());
      return snapshot;
    } catch (SQLException | RuntimeException | Error e) {
      Session.closeAfter(e, snapshot);
      throw e;
    }
  }

  private boolean openWithoutLock(
      List<TrackedTable> tables, BiPredicate<Integer, TableLedger> sharesBaseline)
      throws SQLException {
    if (begin(database.open(Transactions.Access.SNAPSHOT), tables).isEmpty()) {
      Ledger seen = database.ledgers().read(connection(), schema).orElse(null);
      if (seen != null && firstShared(seen, tables, sharesBaseline).isEmpty()) {
        ledger = seen;
        return true;
      }
    }
    close();
    return false;
  }

  private boolean openAndSeal(
      List<TrackedTable> tables,
      BiPredicate<Integer, TableLedger> sharesBaseline,
      boolean lastRound,
      Deadline deadline)
      throws SQLException {
    overlays.clear();
    storedTicks.clear();
    overlayRows = 0;
    try (Transaction tx = Transaction.begin(database, deadline)) {
      Session second = database.openBeside(tx, Transactions.Access.SNAPSHOT);
      for (int position : begin(second, tables).stream().toArray()) {
        TrackedTable table = tables.get(position);
        Map<RowKey, RowVersion> overlay = new HashMap<>();
        overlays.put(table.id(), overlay);
        storedTicks.put(table.id(), tx.ledger().of(table).changedTick);
        Sealer.seal(
            tx,
            table,
            connection(),
            deadline,
            version -> {
              if (++overlayRows <= OVERLAY_ROWS || lastRound) {
                overlay.put(version.key(), version);
              }
            });
      }
      firstShared(tx.ledger(), tables, sharesBaseline)
          .forEach(table -> table.baselineShared = true);
      tx.commit();
      ledger = tx.ledger();
    }
    return overlayRows <= OVERLAY_ROWS || lastRound;
  }

  /**
   * Starts the snapshot, and returns the positions of the tables that have pending entries in it.
   */
  private BitSet begin(Session opened, List<TrackedTable> tables) throws SQLException {
    session = opened;
    session.begin();
    List<PendingLog> logs = tables.stream().map(TrackedTable::log).toList();
    return database.dialect().logsWithEntries(connection(), logs);
  }

  private static List<TableLedger> firstShared(
      Ledger ledger, List<TrackedTable> tables, BiPredicate<Integer, TableLedger> sharesBaseline) {
    return IntStream.range(0, tables.size())
        .filter(i -> sharesBaseline.test(i, ledger.of(tables.get(i))))
        .mapToObj(i -> ledger.of(tables.get(i)))
        .filter(table -> !table.baselineShared)
        .toList();
  }

  Connection connection() {
    return requireNonNull(session).connection();
  }

  KnownSchema schema() {
    return schema;
  }

  Parking parking() {
    return database.ledgers().parking();
  }

  Ledger ledger() {
    return requireNonNull(ledger);
  }

  Map<RowKey, RowVersion> overlay(TrackedTable table) {
    return overlays.getOrDefault(table.id(), Map.of());
  }

  /** Returns the last tick that the version table can show, the overlay aside. */
  long storedTick(TrackedTable table) {
    return storedTicks.getOrDefault(table.id(), ledger().of(table).changedTick);
  }

  @Override
  public void close() throws SQLException {
    Session open = session;
    session = null;
    if (open != null) {
      open.close();
    }
  }
}
