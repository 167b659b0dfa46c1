package dev.tidemark.engine.internal.admin;

import dev.tidemark.api.schema.TableSchema;
import dev.tidemark.engine.dialect.Catalog;
import dev.tidemark.engine.dialect.Ddl;
import dev.tidemark.engine.dialect.Jdbc;
import dev.tidemark.engine.dialect.Syntax;
import dev.tidemark.engine.internal.store.Database;
import dev.tidemark.engine.internal.store.KnownSchema;
import dev.tidemark.engine.internal.store.TableLedger;
import dev.tidemark.engine.internal.store.TrackedTable;
import dev.tidemark.engine.internal.store.TrackingTables;
import dev.tidemark.engine.internal.store.Transaction;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import org.jooq.impl.DSL;

/** The statements that bring a catalog's tracking objects into being, or remove them. */
final class TrackingScript {
  private final Database database;
  private final KnownSchema known;
  private final Ddl ddl;
  private final Syntax syntax;
  private final TrackingTables tracking;

  TrackingScript(Database database, KnownSchema known) {
    this.database = database;
    this.known = known;
    this.ddl = known.dialect().ddl();
    this.syntax = known.dialect().syntax();
    this.tracking = new TrackingTables(known.dialect());
  }

  List<String> install(Connection connection) throws SQLException {
    List<String> statements = new ArrayList<>();
    if (!known.isInstalled()) {
      statements.addAll(ddl.install());
      tracking.shared().forEach(table -> statements.addAll(create(table)));
    }
    if (!known.isInstalled() || !database.ledgers().hasRow(connection)) {
      statements.add(database.ledgers().firstRow());
    }
    return statements;
  }

  List<String> capture(TrackedTable table) {
    List<String> statements = new ArrayList<>();
    if (!known.isCapturing(table)) {
      statements.addAll(create(table.capture().log()));
      statements.addAll(missingLogColumns(table.capture().log()));
      statements.addAll(create(table.versions().schema()));
      statements.addAll(ddl.startCapture(table.capture()));
      statements.addAll(record(table, table.captureSignature()));
    }
    return statements;
  }

  /** Like {@link #capture}, under the lock, for a table that may have been tracked before. */
  List<String> recapture(Transaction tx, TrackedTable table) throws SQLException {
    TableLedger entry = tx.ledger().tables.get(table.id());
    if (entry != null) {
      ChangedColumns.note(tx, known, table, entry);
    }
    return capture(table);
  }

  private List<String> record(TrackedTable table, long signature) {
    String values =
        " values ("
            + table.id()
            + ", "
            + signature
            + ", '"
            + table.needs().text()
            + "', '"
            + known.history(table.schema()).text()
            + "')";
    return List.of(forget(table), onCaptures("insert into {0} ({1}, {2}, {3}, {4})") + values);
  }

  boolean isCaptured(Connection connection, TrackedTable table) throws SQLException {
    String sql = onCaptures("select count(*) from {0} where {1} = ? and {2} = ?");
    return !known.hasLostTriggers(table)
        && Jdbc.queryLong(connection, sql, table.id(), table.captureSignature()) > 0;
  }

  List<String> release(TrackedTable table) {
    List<String> statements = dropObjects(table);
    statements.add(forget(table));
    return statements;
  }

  /** Like {@link #release}, but what the table and its columns were called is remembered. */
  List<String> releaseKeepingNames(TrackedTable table) {
    List<String> statements = dropObjects(table);
    statements.add(
        onCaptures("update {0} set {2} = " + KnownSchema.RELEASED + " where {1} = " + table.id()));
    return statements;
  }

  private List<String> dropObjects(TrackedTable table) {
    List<String> statements = new ArrayList<>(ddl.stopCapture(table.capture()));
    statements.addAll(drop(table.capture().log()));
    statements.addAll(drop(table.versions().schema()));
    return statements;
  }

  List<String> uninstall() {
    List<String> statements = new ArrayList<>();
    if (ddl.isTransactional()) {
      tracking.shared().forEach(table -> statements.addAll(drop(table)));
    }
    statements.addAll(ddl.uninstall());
    return statements;
  }

  private List<String> missingLogColumns(TableSchema log) {
    Catalog.Table existing = known.catalog().tables().get(log.name());
    return log.columns().stream()
        .filter(column -> existing != null && existing.schema().positionOf(column.name()) < 0)
        .flatMap(column -> ddl.addColumn(log, column).stream())
        .toList();
  }

  private List<String> create(TableSchema table) {
    return known.has(table.name()) ? List.of() : ddl.createTrackingTable(table);
  }

  private List<String> drop(TableSchema table) {
    return known.has(table.name()) ? ddl.dropTrackingTable(table.name()) : List.of();
  }

  private String forget(TrackedTable table) {
    return onCaptures("delete from {0} where {1} = " + table.id());
  }

  private String onCaptures(String template) {
    TableSchema captures = tracking.captures();
    return syntax.render(
        template,
        syntax.name(captures.name()),
        DSL.name(captures.columnNames().get(0)),
        DSL.name(captures.columnNames().get(1)),
        DSL.name(captures.columnNames().get(2)),
        DSL.name(captures.columnNames().get(3)));
  }
}
