package dev.tidemark.sqlserver;

import dev.tidemark.api.schema.Column;
import dev.tidemark.api.schema.ColumnType;
import dev.tidemark.api.schema.TableName;
import dev.tidemark.api.schema.TableSchema;
import dev.tidemark.api.schema.ValueKind;
import dev.tidemark.engine.dialect.Capture;
import dev.tidemark.engine.dialect.Catalog;
import dev.tidemark.engine.dialect.SqlTable;
import dev.tidemark.engine.dialect.Transactions;
import dev.tidemark.testkit.SqlRunner;
import dev.tidemark.testkit.TestDatabase;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;

/** A database for each test, reached through the dialect alone. */
abstract class DialectFixture {
  static final SqlServerDialect DIALECT = new SqlServerDialect();

  TestDatabase database;

  @BeforeEach
  void createDatabase() {
    database = Databases.SQL_SERVER.create();
  }

  @AfterEach
  void dropDatabase() {
    if (database != null) {
      database.close();
    }
  }

  Catalog.Table described(String table) {
    return database.jdbc(DIALECT::readCatalog).tables().get(TableName.of(table));
  }

  SqlTable table(String name) {
    return DIALECT.table(described(name).schema());
  }

  /** Runs work in a transaction of the engine's, and commits it. */
  <T> T in(Transactions.Access access, SqlRunner.Work<T> work) {
    Transactions transactions = DIALECT.transactions();
    return database.jdbc(connection -> {
      Transactions.Restore restore = transactions.prepare(connection, access);
      try {
        transactions.begin(connection, access);
        T result = work.run(connection);
        if (!connection.getAutoCommit()) {
          transactions.commit(connection);
        }
        return result;
      } finally {
        if (!connection.getAutoCommit()) {
          transactions.rollback(connection);
        }
        restore.run();
      }
    });
  }

  void write(Writer writer) {
    in(
        Transactions.Access.WRITE,
        connection -> {
          writer.write(connection);
          return true;
        });
  }

  /** Starts to track a table. */
  Capture track(String table, List<String> watched, Set<String> ignored) {
    Capture capture = captureOf(described(table).schema(), watched, ignored);
    database.execute(DIALECT.ddl().install());
    database.execute(DIALECT.ddl().createTrackingTable(capture.log()));
    database.execute(DIALECT.ddl().startCapture(capture));
    return capture;
  }

  static Capture captureOf(TableSchema table, List<String> watched, Set<String> ignored) {
    List<Column> columns = new ArrayList<>();
    columns.add(Column.of(Capture.OPERATION, ColumnType.of(ValueKind.INTEGER, 16, 0), false));
    columns.add(Column.of(Capture.TIME, ColumnType.of(ValueKind.INTEGER, 64, 0), false));
    table
        .keyColumns()
        .forEach(key -> columns.add(Column.of("key_" + (columns.size() - 1), key.type(), true)));
    table
        .columns(watched)
        .forEach(each -> columns.add(Column.of("old_" + (columns.size() - 1), each.type(), true)));
    String label = table.name().name().replaceAll("\\W", "") + "_7";
    TableName log = DIALECT.ddl().trackingTable("log_" + label);
    return new Capture(
        7,
        label,
        table,
        new TableSchema(log, columns, List.of(), List.of(), List.of()),
        watched,
        ignored);
  }

  interface Writer {
    void write(Connection connection) throws SQLException;
  }
}
