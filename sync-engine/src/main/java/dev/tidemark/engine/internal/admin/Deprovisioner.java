package dev.tidemark.engine.internal.admin;

import static java.util.stream.Collectors.toSet;

import dev.tidemark.api.Scope;
import dev.tidemark.api.UnsyncedDataException;
import dev.tidemark.api.protocol.Deadline;
import dev.tidemark.engine.internal.store.Database;
import dev.tidemark.engine.internal.store.KnownSchema;
import dev.tidemark.engine.internal.store.Ledger;
import dev.tidemark.engine.internal.store.TableLedger;
import dev.tidemark.engine.internal.store.TrackedTable;
import dev.tidemark.engine.internal.store.Transaction;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** Stops tracking the tables that only one scope uses. */
public final class Deprovisioner {
  private final Database database;
  private final Scope scope;
  private final KnownSchema known;

  private Deprovisioner(Database database, Scope scope) {
    this.database = database;
    this.scope = scope;
    this.known = database.schema();
  }

  public static void run(Database database, Scope scope, boolean force) {
    Deprovisioner deprovisioner = new Deprovisioner(database, scope);
    try {
      if (deprovisioner.known.isInstalled()) {
        deprovisioner.run(force);
      }
    } finally {
      database.forgetSchema();
    }
  }

  private void run(boolean force) {
    TrackingScript script = new TrackingScript(database, known);
    List<TrackedTable> released = new ArrayList<>();
    DdlSteps.run(
        database,
        "stop tracking",
        Deadline.NONE,
        tx -> {
          released.addAll(tablesOfScopeAlone(tx.ledger()));
          if (!force) {
            checkNothingIsLost(tx, released);
          }
          return released.stream().flatMap(table -> script.release(table).stream()).toList();
        });
    boolean isUsed = database.locked("forget the scope", Deadline.NONE, tx -> forget(tx, released));
    if (!isUsed) {
      try {
        database.unlocked(connection -> DdlSteps.execute(connection, script.uninstall()));
      } catch (SQLException e) {
        throw database.failure("drop the tracking tables", e);
      }
    }
  }

  private List<TrackedTable> tablesOfScopeAlone(Ledger ledger) {
    List<TrackedTable> tables = new ArrayList<>();
    for (TableLedger entry : ledger.tables.values()) {
      if (entry.scopes.equals(Set.of(scope.name()))) {
        tables.add(known.tableOrStandIn(entry.name));
      }
    }
    // An administrator's script may have started their capture, with no sync since.
    known.view(scope).tables().stream()
        .filter(table -> known.wasCaptured(table.id()) && !ledger.tables.containsKey(table.id()))
        .forEach(tables::add);
    return tables;
  }

  private void checkNothingIsLost(Transaction tx, List<TrackedTable> tables) throws SQLException {
    Readers readers = Readers.of(tx);
    List<String> losses = new ArrayList<>();
    for (TrackedTable table : tables) {
      TableLedger entry = tx.ledger().tables.get(table.id());
      if ((known.has(table.capture().log().name()) && table.log().hasEntries(tx.connection()))
          || (entry != null
              && known.has(table.versions().schema().name())
              && readers.countUnsent(table, entry, 1) > 0)) {
        losses.add("table " + table.name() + " has unsent changes");
      }
      if (entry != null && entry.parkedRows() > 0) {
        losses.add("table " + table.name() + " has " + entry.parkedRows() + " parked rows");
      }
      long conflicts = database.ledgers().conflicts().count(tx.connection(), table.id());
      if (conflicts > 0) {
        losses.add("table " + table.name() + " has " + conflicts + " unread conflicts");
      }
    }
    if (!losses.isEmpty()) {
      throw new UnsyncedDataException(
          "Scope %s was not deprovisioned: %s. Sync, settle parked rows and clear the conflict log, or force it."
              .formatted(scope.name(), String.join(", ", losses)));
    }
  }

  /** Returns whether any table is still tracked. */
  private boolean forget(Transaction tx, List<TrackedTable> released) throws SQLException {
    Ledger ledger = tx.ledger();
    Set<Integer> ids = released.stream().map(TrackedTable::id).collect(toSet());
    ledger.tables.values().forEach(entry -> entry.scopes.remove(scope.name()));
    ledger.tables.keySet().removeAll(ids);
    // Even if the shared tables are about to go: a crash may leave them, to be used again.
    for (int id : ids) {
      database.ledgers().parking().removeAll(tx, id);
      database.ledgers().lifted().clear(tx.connection(), id);
    }
    database.ledgers().conflicts().removeIf(tx, entry -> ids.contains(entry.tableId()));
    if (!ids.isEmpty()) {
      // Under its old identity it would claim to hold all that it ever wrote to those tables.
      ledger.renewIdentity(ledger.tick);
      tx.dot();
    }
    return !ledger.tables.isEmpty() || !ids.containsAll(known.capturedIds());
  }
}
