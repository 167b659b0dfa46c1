package dev.tidemark.sqlite.internal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.tidemark.api.schema.Column;
import dev.tidemark.api.schema.ColumnType;
import dev.tidemark.api.schema.TableSchema;
import dev.tidemark.api.schema.ValueKind;
import dev.tidemark.engine.dialect.Capture;
import dev.tidemark.engine.dialect.Catalog;
import dev.tidemark.engine.dialect.Ddl;
import dev.tidemark.engine.dialect.Failure;
import dev.tidemark.engine.dialect.PendingLog;
import dev.tidemark.engine.dialect.SqlTable;
import dev.tidemark.engine.dialect.Transactions;
import dev.tidemark.testkit.SqlFailure;
import dev.tidemark.testkit.TestDatabase;
import dev.tidemark.testkit.sqlite.SqliteDatabases;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** A database and its dialect, without the engine. */
final class SqliteFile implements AutoCloseable {
  final TestDatabase db =
      new SqliteDatabases(
              pool -> {
                throw new AssertionError("These tests use the dialect alone.");
              })
          .create();
  final SqliteDialect dialect = new SqliteDialect();

  Catalog.Table describe(String table) {
    return db.jdbc(dialect::readCatalog).tables().get(SqliteSyntax.tableName(table));
  }

  SqlTable table(String table) {
    return dialect.table(describe(table).schema());
  }

  PendingLog track(String table) {
    return track(table, List.of(), Set.of());
  }

  PendingLog track(String table, List<String> watched, Set<String> ignored) {
    TableSchema schema = describe(table).schema();
    List<Column> columns = new ArrayList<>();
    for (String name : List.of(Capture.OPERATION, Capture.TIME)) {
      columns.add(Column.of(name, ColumnType.of(ValueKind.INTEGER), false));
    }
    Stream.concat(schema.keyColumns().stream(), schema.columns(watched).stream())
        .forEach(column -> columns.add(Column.of("c" + columns.size(), column.type(), true)));
    Ddl ddl = dialect.ddl();
    TableSchema log =
        new TableSchema(ddl.trackingTable("log"), columns, List.of(), List.of(), List.of());
    Capture capture = new Capture(7, "t_7", schema, log, watched, ignored);
    db.execute(ddl.install());
    db.execute(ddl.createTrackingTable(log));
    db.execute(ddl.startCapture(capture));
    return dialect.pendingLog(capture);
  }

  /** Empties a log, and returns its entries. */
  List<Entry> drain(PendingLog log) {
    List<Entry> entries = new ArrayList<>();
    List<Object> ids = new ArrayList<>();
    write(connection -> {
      log.scan(
          connection,
          (id, operation, time, exists, values) -> {
            ids.add(id);
            entries.add(new Entry(operation, exists, Arrays.asList(values)));
          });
      if (!ids.isEmpty()) {
        log.delete(connection, ids);
      }
    });
    return entries;
  }

  /** Commits writes as the engine does. */
  void write(Work work) {
    Transactions transactions = dialect.transactions();
    db.jdbc(connection -> {
      Transactions.Restore restore = transactions.prepare(connection, Transactions.Access.WRITE);
      try {
        transactions.begin(connection, Transactions.Access.WRITE);
        transactions.atomically(connection, () -> work.run(connection));
      } finally {
        transactions.commit(connection);
        restore.run();
      }
      return null;
    });
  }

  /**
   * Returns how writes are refused. The transaction then commits, as it does around a parked row.
   */
  Failure refusal(Work work) {
    SqlFailure failure = catchThrowableOfType(SqlFailure.class, () -> write(work));
    assertThat(failure).as("the refusal").isNotNull();
    return dialect.transactions().classify((SQLException) failure.getCause());
  }

  static List<Object[]> one(Object... values) {
    return Collections.singletonList(values);
  }

  @Override
  public void close() {
    db.close();
  }

  record Entry(int operation, boolean exists, List<Object> values) {
    static Entry of(int operation, boolean exists, Object... values) {
      return new Entry(operation, exists, TestDatabase.row(values));
    }
  }

  interface Work {
    void run(Connection connection) throws SQLException;
  }
}
