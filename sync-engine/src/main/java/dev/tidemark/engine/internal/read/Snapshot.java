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
import dev.tidemark.engine.internal.store.WriteBehind;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.function.BiPredicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * One committed state of a replica in which every change has a tick. That tick is durable once
 * {@link #awaitSeal} has returned.
 *
 * <p>It is opened under the replica's lock. The pending entries that it sees are sealed on the
 * lock's connection, where the snapshot cannot see the result, so their versions are kept here and
 * laid over what it reads. If they are too many to keep, a new snapshot is opened after the seal.
 */
final class Snapshot implements AutoCloseable {
  private static final int MAX_ROUNDS = 3;

  private final Database database;
  private final KnownSchema schema;
  private Overlays overlays = new Overlays(0);
  private @Nullable WriteBehind seal;
  private @Nullable Session session;
  private @Nullable Ledger ledger;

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
      } else {
        database.dialect().transactions().flush(snapshot.connection());
      }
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
    overlays = new Overlays(lastRound ? Long.MAX_VALUE : Overlays.budgetFor(tables));
    Transaction tx = Transaction.begin(database, deadline);
    WriteBehind writes = new WriteBehind(tx);
    seal = writes;
    Session second = database.openBeside(tx, Transactions.Access.SNAPSHOT);
    for (int position : begin(second, tables).stream().toArray()) {
      TrackedTable table = tables.get(position);
      Sealer.seal(tx, table, connection(), deadline, overlays.outlet(table, connection(), writes));
    }
    firstShared(tx.ledger(), tables, sharesBaseline).forEach(table -> table.baselineShared = true);
    ledger = tx.ledger();
    if (overlays.areWhole()) {
      tx.makeDurable();
    }
    writes.commit();
    if (!writes.isBehind() || !overlays.areWhole()) {
      awaitSeal();
    }
    return overlays.areWhole();
  }

  /** Returns whether the seal was a large one, whose commit may be yet to come. */
  boolean sealsBehind() {
    return seal != null && seal.isBehind();
  }

  /** Waits for the seal's commit, which a large one leaves running. */
  void awaitSeal() throws SQLException {
    if (seal != null) {
      seal.await();
    }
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
    return overlays.of(table);
  }

  /** Returns the last tick that the version table can show, the overlay aside. */
  long storedTick(TrackedTable table) {
    return overlays.storedTick(table, ledger().of(table).changedTick);
  }

  @Override
  public void close() throws SQLException {
    Session open = session;
    WriteBehind writes = seal;
    session = null;
    seal = null;
    try (open;
        writes) {
      // Both are closed, even if one fails.
    }
  }
}
