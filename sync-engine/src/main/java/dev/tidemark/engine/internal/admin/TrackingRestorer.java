package dev.tidemark.engine.internal.admin;

import dev.tidemark.api.protocol.Deadline;
import dev.tidemark.engine.internal.store.Database;
import dev.tidemark.engine.internal.store.KnownSchema;
import dev.tidemark.engine.internal.store.Ledger;
import dev.tidemark.engine.internal.store.LiftedRows;
import dev.tidemark.engine.internal.store.Pager;
import dev.tidemark.engine.internal.store.TableLedger;
import dev.tidemark.engine.internal.store.TrackedTable;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;

/** Puts a table's tracking back, with its history if its key is still the same. */
public final class TrackingRestorer {
  private TrackingRestorer() {}

  public static void restoreAll(Database database) {
    KnownSchema seen = database.schema();
    List<Lift> lifts = new ArrayList<>();
    if (database.ledger().filter(ledger -> !inNeed(seen, ledger).isEmpty()).isPresent()) {
      long owner = ThreadLocalRandom.current().nextLong() | 1;
      database.change(
          "restore the tracking",
          Deadline.NONE,
          tx -> {
            for (TableLedger entry : inNeed(tx.settledSchema(), tx.ledger())) {
              entry.liftedBy = owner;
              lifts.add(new Lift(database, entry.name, owner));
            }
          });
    }
    lifts.forEach(TrackingRestorer::restore);
  }

  private static List<TableLedger> inNeed(KnownSchema known, Ledger ledger) {
    return ledger.tables.values().stream()
        .filter(entry -> !entry.released)
        .filter(entry ->
            entry.liftedBy != 0
                || !known.has(entry.name)
                || Provisioner.damage(known, known.tableOrStandIn(entry.name), entry).isPresent())
        .toList();
  }

  static void restore(Lift lift) {
    Database database = lift.database();
    KnownSchema known = database.schema();
    TrackedTable table = known.tableOrStandIn(lift.table());
    TrackingScript script = new TrackingScript(database, known);
    TableLedger entry = database.ledger().map(ledger -> ledger.tables.get(table.id())).orElse(null);
    if (entry == null) {
      return;
    }
    boolean keepsHistory =
        known.hasKeyedTable(lift.table())
            && (entry.keySignature == table.keySignature()
                || entry.keySignature
                    == table.keySignature(known.history(table.schema())::earlierName))
            && known.has(table.versions().schema().name());
    lift.run(tx -> keepsHistory ? script.recapture(tx, table) : script.releaseKeepingNames(table));
    if (keepsHistory && entry.copied) {
      new UntrackedWrites(lift, database.schema().table(lift.table())).log();
    }
    lift.step(tx -> lift.entry(tx).orElseThrow().copied = false);
    LiftedRows lifted = database.ledgers().lifted();
    Pager copies = lifted.all(table.id());
    lift.forEachPage(copies, tx -> lifted.clearNext(tx.connection(), copies));
    lift.step(tx -> {
      TableLedger own = lift.entry(tx).orElseThrow();
      own.liftedBy = 0;
      own.keySignature = table.keySignature();
      if (!keepsHistory) {
        // Their sources still have the parked rows, and send them again if the table comes
        // back.
        database.ledgers().parking().removeAll(tx, table.id());
        own.release();
      }
    });
  }
}
