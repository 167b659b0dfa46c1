package dev.tidemark.postgresql;

import dev.tidemark.api.schema.TableName;
import dev.tidemark.api.schema.TableSchema;
import dev.tidemark.engine.dialect.Catalog;
import dev.tidemark.engine.dialect.Dialect;
import dev.tidemark.engine.dialect.SqlTable;
import dev.tidemark.engine.dialect.Transactions;
import dev.tidemark.engine.dialect.Transactions.Access;
import dev.tidemark.testkit.SqlRunner;
import dev.tidemark.testkit.TestDatabase;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.LongFunction;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;

/** One database, and the dialect without an engine above it. */
abstract class DialectFixture {
  final Dialect dialect = new PostgresDialect();
  TestDatabase database;

  @BeforeEach
  void createDatabase() {
    database = SyncFixture.POSTGRES.create();
    database.execute(dialect.ddl().install());
  }

  @AfterEach
  void dropDatabase() {
    if (database != null) {
      database.close();
    }
  }

  Catalog.Table catalogued(String table) {
    return database.jdbc(dialect::readCatalog).tables().get(TableName.of(table));
  }

  TableSchema schema(String table) {
    return catalogued(table).schema();
  }

  SqlTable table(String table) {
    return dialect.table(schema(table));
  }

  /** Runs work in a transaction as the engine would, and commits it. */
  <T> T in(Access access, SqlRunner.Work<T> work) {
    return database.jdbc(connection -> {
      Transactions.Restore restore = dialect.transactions().prepare(connection, access);
      try {
        dialect.transactions().begin(connection, access);
        T result = work.run(connection);
        connection.commit();
        return result;
      } finally {
        connection.rollback();
        restore.run();
      }
    });
  }

  void write(Writes writes) {
    in(
        Access.WRITE,
        connection -> {
          writes.run(connection);
          return null;
        });
  }

  static List<Object[]> rows(int first, int last, LongFunction<Object[]> row) {
    List<Object[]> rows = new ArrayList<>();
    for (long id = first; id <= last; id++) {
      rows.add(row.apply(id));
    }
    return rows;
  }

  interface Writes {
    void run(Connection connection) throws SQLException;
  }
}
