package dev.tidemark.engine.internal.admin;

import dev.tidemark.api.Knowledge;
import dev.tidemark.api.Scope;
import dev.tidemark.api.ScopeException;
import dev.tidemark.api.ScopeTable;
import dev.tidemark.api.StoreException;
import dev.tidemark.api.SyncBusyException;
import dev.tidemark.api.protocol.Additions;
import dev.tidemark.api.protocol.Deadline;
import dev.tidemark.api.protocol.Dot;
import dev.tidemark.api.protocol.ScopeSchema;
import dev.tidemark.api.schema.TableSchema;
import dev.tidemark.engine.dialect.Dialect;
import dev.tidemark.engine.dialect.Transactions;
import dev.tidemark.engine.internal.plan.TableNames;
import dev.tidemark.engine.internal.store.Database;
import dev.tidemark.engine.internal.store.KnownSchema;
import dev.tidemark.engine.internal.store.Ledger;
import dev.tidemark.engine.internal.store.ScopeView;
import dev.tidemark.engine.internal.store.Session;
import dev.tidemark.engine.internal.store.TableLedger;
import dev.tidemark.engine.internal.store.TableRules;
import dev.tidemark.engine.internal.store.TrackedTable;
import dev.tidemark.engine.internal.store.Transaction;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;

/**
 * Creates missing tables and tracking objects. Each step can be repeated after a crash or a race.
 */
public final class Provisioner {
  private static final int ATTEMPTS = 4;

  private final Database database;
  private final Dialect dialect;
  private final Scope scope;
  private final Deadline deadline;

  public Provisioner(Database database, Scope scope, Deadline deadline) {
    this.database = database;
    this.dialect = database.dialect();
    this.scope = scope;
    this.deadline = deadline;
  }

  /** Returns all that stands in the way, without changing anything. */
  public List<String> problems(Additions missing) {
    Set<String> problems = new LinkedHashSet<>();
    boolean seemsDamaged =
        database.peek(
            "check the scope",
            connection -> {
              KnownSchema known = database.schema(connection);
              ScopeView view = known.view(scope);
              List<TableSchema> tables = new ArrayList<>(view.schema().tables());
              tables.addAll(missing.tables());
              problems.addAll(view.schema().problems());
              problems.addAll(TableRules.problems(dialect, tables));
              problems.addAll(dialect.problems(connection, tables));
              return database
                  .ledgers()
                  .read(connection, known)
                  .filter(ledger -> !damages(known, ledger).isEmpty())
                  .isPresent();
            });
    if (seemsDamaged) {
      // So does tracking that another process set up while the catalog was being read.
      problems.addAll(
          database.locked(
              "check the scope", deadline, tx -> damages(tx.settledSchema(), tx.ledger())));
    }
    return List.copyOf(problems);
  }

  private List<String> damages(KnownSchema known, Ledger ledger) {
    return known.view(scope).tables().stream()
        .flatMap(table ->
            Optional.ofNullable(ledger.tables.get(table.id()))
                .flatMap(entry -> damage(known, table, entry))
                .stream())
        .toList();
  }

  /** Returns why a table's tracking cannot be relied on. */
  static Optional<String> damage(KnownSchema known, TrackedTable table, TableLedger entry) {
    entry.checkNotLifted();
    if (entry.released) {
      return Optional.empty();
    }
    if (entry.keySignature != table.keySignature()) {
      return Optional.of(
          "The primary key of table "
              + table.name()
              + " has changed. Call the provider's restoreTracking, and"
              + " change the key on the other side too. The next sync then compares the two tables.");
    }
    if (known.hasLostTriggers(table) || !known.wasCaptured(table.id())) {
      return Optional.of(
          "Tracking objects of table "
              + table.name()
              + " were dropped or disabled, so writes may have been missed."
              + " Call the provider's restoreTracking and then verify, or call repair, which does both.");
    }
    return Optional.empty();
  }

  /** Throws unless the scope can be provisioned with the tables that exist. */
  public void checkAlone() {
    List<String> problems = new ArrayList<>(problems(Additions.NONE));
    ScopeSchema found = database.schema().view(scope).schema();
    for (ScopeTable table : scope.tables()) {
      if (!found.listed().containsKey(table.name())
          && TableNames.find(table.name(), found.dropped().tables(), name -> name, "").isEmpty()
          && problems.stream().noneMatch(problem -> problem.contains(table.name()))) {
        problems.add(
            "Table "
                + table.name()
                + " does not exist. Create it, or sync with a side that has it.");
      }
    }
    if (!problems.isEmpty()) {
      throw new ScopeException(scope.name(), problems);
    }
  }

  public String script() {
    KnownSchema known = database.schema();
    TrackingScript script = new TrackingScript(database, known);
    List<String> statements = new ArrayList<>(database.peek("read the catalog", script::install));
    known.view(scope).tables().forEach(table -> statements.addAll(script.capture(table)));
    return dialect.ddl().script(statements);
  }

  public void provision(Additions missing) {
    for (int attempt = 1; ; attempt++) {
      try {
        provisionOnce(missing);
        return;
      } catch (StoreException | SyncBusyException e) {
        // Another process may have got to a step first. The catalog will show what is left.
        database.forgetSchema();
        if (attempt == ATTEMPTS) {
          throw e instanceof StoreException && !e.isTransient()
              ? new StoreException(
                  e.getMessage()
                      + " (If this user may not change the schema, have an administrator run the provider's provisioningScript.)",
                  e.getCause(),
                  false)
              : e;
        }
        deadline.check();
        LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(20L * attempt));
      }
    }
  }

  private void provisionOnce(Additions missing) {
    install();
    if (!missing.isEmpty()) {
      DdlSteps.run(
          database,
          "create the missing tables and columns",
          deadline,
          tx -> createMissing(tx, missing));
    }
    KnownSchema known = database.schema();
    TrackingScript script = new TrackingScript(database, known);
    for (TrackedTable table : known.view(scope).tables()) {
      List<String> statements = script.capture(table);
      if (!statements.isEmpty()) {
        DdlSteps.run(
            database,
            "start tracking table " + table.name(),
            deadline,
            tx -> {
              Optional.ofNullable(tx.ledger().tables.get(table.id()))
                  .ifPresent(TableLedger::checkNotLifted);
              return script.isCaptured(tx.connection(), table)
                  ? List.of()
                  : script.recapture(tx, table);
            });
        database.forgetSchema();
      }
    }
    List<TrackedTable> tables = database.schema().view(scope).tables();
    database.change("record the scope", deadline, tx -> enrol(tx, tables));
  }

  private void install() {
    TrackingScript script = new TrackingScript(database, database.schema());
    if (database.peek("read the catalog", script::install).isEmpty()) {
      return;
    }
    try (Session session = database.open(Transactions.Access.WRITE)) {
      session.begin();
      dialect.transactions().lockForProvisioning(session.connection());
      KnownSchema known = database.schema(session.connection());
      DdlSteps.execute(
          session.connection(), new TrackingScript(database, known).install(session.connection()));
      session.commit();
    } catch (SQLException e) {
      throw database.failure("create the tracking tables", e);
    } finally {
      database.forgetSchema();
    }
  }

  private List<String> createMissing(Transaction tx, Additions missing) throws SQLException {
    KnownSchema known = database.schema(tx.connection());
    List<TableSchema> tables = NewTables.fitInto(known, missing.tables());
    List<String> statements =
        new ArrayList<>(tables.isEmpty() ? List.of() : dialect.ddl().createTables(tables));
    missing
        .columns()
        .forEach((name, columns) -> {
          TableSchema table = known.table(name).schema();
          columns.stream()
              .filter(column -> table.positionOf(column.name()) < 0)
              .forEach(column -> statements.addAll(dialect.ddl().addColumn(table, column)));
        });
    database.forgetSchema();
    return statements;
  }

  /** Gives each new table its baseline: the version of the rows that it holds already. */
  private void enrol(Transaction tx, List<TrackedTable> tables) throws SQLException {
    Ledger ledger = tx.ledger();
    if (tables.stream()
        .map(table -> ledger.tables.get(table.id()))
        .anyMatch(entry -> entry != null && entry.released)) {
      // Under its old identity it would claim to hold all that it ever wrote to such a table.
      ledger.renewIdentity(ledger.tick);
    }
    if (ledger.tick == 0) {
      tx.dot();
    }
    for (TrackedTable table : tables) {
      TableLedger earlier = ledger.tables.get(table.id());
      if (earlier == null || earlier.released) {
        TableLedger entry = ledger.add(table);
        Dot now = tx.dot();
        entry.baseline = Knowledge.of(now.replica(), now.tick());
        if (!table.keyAnd(List.of()).isEmpty(tx.connection())) {
          entry.baselineTick = now.tick();
          entry.changedTick = now.tick();
        }
      }
      ledger.of(table).scopes.add(scope.name());
      ChangedColumns.touchAllIfDue(tx, table);
    }
  }
}
