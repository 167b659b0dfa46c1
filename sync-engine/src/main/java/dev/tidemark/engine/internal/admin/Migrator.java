package dev.tidemark.engine.internal.admin;

import static java.util.stream.Collectors.toSet;

import dev.tidemark.api.Migration;
import dev.tidemark.api.ScopeException;
import dev.tidemark.api.StoreException;
import dev.tidemark.api.protocol.Deadline;
import dev.tidemark.api.schema.TableName;
import dev.tidemark.api.schema.TableSchema;
import dev.tidemark.engine.internal.plan.TableNames;
import dev.tidemark.engine.internal.store.Database;
import dev.tidemark.engine.internal.store.KnownSchema;
import dev.tidemark.engine.internal.store.Session;
import dev.tidemark.engine.internal.store.TableLedger;
import dev.tidemark.engine.internal.store.TrackedTable;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ThreadLocalRandom;

/** Runs a host's migration with the tracking of some tables lifted. */
public final class Migrator {
  private Migrator() {}

  /**
   * Returns the tables that a host means by some names. A migration may be about to create others.
   */
  public static Set<TableName> named(KnownSchema known, List<String> names) {
    return names.stream()
        .flatMap(name ->
            TableNames.find(
                name, known.hostTables(), TableSchema::name, known.catalog().defaultSchema())
                .stream())
        .map(TableSchema::name)
        .collect(toSet());
  }

  public static void run(Database database, Set<TableName> tables, Migration migration) {
    List<Lift> lifts = claim(database, tables);
    try {
      lifts.forEach(Migrator::lift);
    } catch (RuntimeException e) {
      Session.closeAfter(e, () -> lifts.forEach(TrackingRestorer::restore));
      throw e;
    }
    try {
      migration.run();
    } catch (Exception e) {
      if (e instanceof InterruptedException) {
        Thread.currentThread().interrupt();
      }
      // A table that is half rebuilt would pass for one whose rows have been deleted.
      throw new StoreException(
          "The migration failed with "
              + e.getClass().getName()
              + ", which is the cause. Its tables do not sync until"
              + " migrate succeeds, or restoreTracking says that they are right as they are. No write is lost meanwhile.",
          e,
          false);
    }
    lifts.forEach(TrackingRestorer::restore);
  }

  private static List<Lift> claim(Database database, Set<TableName> tables) {
    if (database.ledger().isEmpty()) {
      return List.of();
    }
    long owner = ThreadLocalRandom.current().nextLong() | 1;
    return database.locked(
        "start a migration",
        Deadline.NONE,
        tx -> {
          KnownSchema known = tx.settledSchema();
          List<Lift> lifts = new ArrayList<>();
          for (TableLedger entry : tx.ledger().tables.values()) {
            if (entry.isTracked() && tables.contains(entry.name)) {
              checkIntact(known, entry);
            }
            // A migration that died may have dropped a table, which can then no longer be named.
            if (entry.liftedBy != 0
                ? tables.contains(entry.name) || !known.has(entry.name)
                : entry.isTracked() && tables.contains(entry.name)) {
              entry.liftedBy = owner;
              lifts.add(new Lift(database, entry.name, owner));
            }
          }
          return lifts;
        });
  }

  // Restoring it afterwards would hide that writes may have been missed before.
  private static void checkIntact(KnownSchema known, TableLedger entry) {
    Provisioner.damage(known, known.tableOrStandIn(entry.name), entry)
        .ifPresent(problem -> {
          throw new ScopeException(String.join(", ", entry.scopes), List.of(problem));
        });
  }

  private static void lift(Lift lift) {
    Database database = lift.database();
    KnownSchema known = database.schema();
    if (!known.has(lift.table())) {
      return;
    }
    TrackedTable table = known.tableOrStandIn(lift.table());
    if (!database
        .ledger()
        .map(ledger -> ledger.tables.get(table.id()))
        .map(entry -> entry.copied)
        .orElse(true)) {
      new UntrackedWrites(lift, table).copyRows();
    }
    lift.run(tx -> database.dialect().ddl().stopCapture(table.capture()));
  }
}
