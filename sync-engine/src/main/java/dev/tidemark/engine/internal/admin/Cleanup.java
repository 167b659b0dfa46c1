package dev.tidemark.engine.internal.admin;

import dev.tidemark.api.CleanupResult;
import dev.tidemark.api.Knowledge;
import dev.tidemark.api.Retention;
import dev.tidemark.api.protocol.Deadline;
import dev.tidemark.engine.internal.store.Database;
import dev.tidemark.engine.internal.store.History;
import dev.tidemark.engine.internal.store.JdbcShelf;
import dev.tidemark.engine.internal.store.KnownSchema;
import dev.tidemark.engine.internal.store.Ledger;
import dev.tidemark.engine.internal.store.Pager;
import dev.tidemark.engine.internal.store.RowVersion;
import dev.tidemark.engine.internal.store.Sealer;
import dev.tidemark.engine.internal.store.TableLedger;
import dev.tidemark.engine.internal.store.TrackedTable;
import dev.tidemark.engine.internal.store.Trail;
import dev.tidemark.engine.internal.store.Transaction;
import dev.tidemark.engine.internal.store.VersionTable;
import java.sql.SQLException;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeUnit;

/** Purges old tombstones, in small transactions beside live traffic. */
public final class Cleanup {
  private static final int PAGE = 4096;

  private final Database database;
  private long purged;

  private Cleanup(Database database) {
    this.database = database;
  }

  public static CleanupResult run(Database database, Retention retention) {
    KnownSchema known = database.schema();
    Optional<Ledger> ledger = database.ledger();
    if (ledger.isEmpty()) {
      return new CleanupResult(0, List.of());
    }
    List<TrackedTable> tables =
        ledger.get().tables.values().stream()
            .filter(entry -> entry.isTracked() && known.has(entry.name))
            .map(entry -> known.table(entry.name))
            .filter(known::isCapturing)
            .toList();
    return new Cleanup(database).run(tables, retention);
  }

  private CleanupResult run(List<TrackedTable> tables, Retention retention) {
    for (TrackedTable table : tables) {
      if (database.peek("clean up", table.log()::hasEntries)) {
        database.change(
            "clean up",
            Deadline.NONE,
            tx -> Sealer.seal(tx, table, tx.connection(), Deadline.NONE, version -> {}));
      }
    }
    History history = database.ledgers().history();
    long oldBefore = database.clock().millis() - TimeUnit.MILLISECONDS.convert(retention.period());
    long lastOldTick =
        step(tx ->
            Math.min(
                history.lastTickUpTo(tx.connection(), Math.max(0, oldBefore), tx.ledger().tick),
                retention.keepsUnread() ? Readers.of(tx).lastReadByEveryMember() : Long.MAX_VALUE));
    for (TrackedTable table : tables) {
      Pager tombstones =
          table
              .versions()
              .bySlot(List.of(RowVersion.slot(0, true)), RowVersion.slot(lastOldTick, true));
      while (!tombstones.isDone()) {
        purged += step(tx -> purge(tx, table, tombstones));
      }
    }
    Trail trail = database.ledgers().trail();
    for (Pager entries = trail.all(); !entries.isDone(); ) {
      database.change("clean up", Deadline.NONE, tx -> trail.forget(tx, entries, lastOldTick));
    }
    for (boolean more = true; more; ) {
      more = step(tx -> history.forgetBefore(tx.connection(), lastOldTick));
    }
    new JdbcShelf(database).removeOlderThan(oldBefore);
    return new CleanupResult(purged, step(tx -> Readers.of(tx).outdated()));
  }

  private int purge(Transaction tx, TrackedTable table, Pager tombstones) throws SQLException {
    TableLedger entry = tx.ledger().of(table);
    Knowledge knowledge = tx.ledger().knowledge(entry);

    Readers readers = Readers.of(tx);
    long lastSent =
        readers.isEmpty() && !entry.hasReceived ? Long.MAX_VALUE : readers.lastRead(entry);
    List<RowVersion> page =
        tombstones.next(tx.connection(), PAGE).stream().map(VersionTable::decode).toList();
    BitSet parked =
        database
            .ledgers()
            .parking()
            .contains(tx, table, page.stream().map(RowVersion::key).toList());
    long readByAll = readers.readByAll(entry);
    boolean isChild = entry.partial || readers.hasParent(entry);
    VersionTable.Writer writer = table.versions().writer();
    int count = 0;
    for (int i = 0; i < page.size(); i++) {
      RowVersion tombstone = page.get(i);
      // Knowledge must go on saying what the tombstone said, and a delete made here must get out.
      // A child has no Knowledge, so there it goes once every reader has had it.
      boolean known = !entry.partial && knowledge.covers(tombstone.version().vector());
      boolean spoken = known || (tombstone.tick() <= readByAll && isChild);
      if (spoken
          && !parked.get(i)
          && (tombstone.cameFrom() != null || tombstone.tick() <= lastSent)) {
        writer.remove(tombstone.key());
        if (known) {
          entry.forgotten = entry.forgotten.join(tombstone.version().vector());
        } else {
          entry.droppedTick = Math.max(entry.droppedTick, tombstone.tick());
        }
        entry.forgottenTick = Math.max(entry.forgottenTick, tombstone.tick());
        count++;
      }
    }
    writer.flush(tx.connection());
    return count;
  }

  private <T> T step(Database.Work<Transaction, T> work) {
    return database.locked("clean up", Deadline.NONE, work);
  }
}
