package dev.tidemark.sqlserver;

import static dev.tidemark.sqlserver.SqlServerSyntax.TSQL;

import dev.tidemark.api.schema.TableSchema;
import dev.tidemark.engine.dialect.Jdbc;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import org.jooq.Name;
import org.jooq.impl.DSL;

/** Finds what in a database's set-up would make a sync fail, miss writes or send wrong values. */
final class Prerequisites {
  private static final String NO_SNAPSHOTS =
      "select name from sys.databases where name = db_name() and snapshot_isolation_state <> 1";

  private static final String NO_NESTED_TRIGGERS =
      """
      select count(*) from sys.configurations
      where name = 'nested triggers' and cast(value_in_use as int) = 0\
      """;

  private static final String UNFIT_TABLES =
      """
      select schema_name(schema_id), name, N'' from sys.tables where is_memory_optimized = 1
      union all
      select object_schema_name(object_id), object_name(object_id), name from sys.columns
      where is_masked = 1
        and coalesce(has_perms_by_name(quotename(db_name()), 'DATABASE', 'UNMASK'), 0) = 0\
      """;

  private Prerequisites() {}

  static boolean allowsSnapshots(Connection connection) throws SQLException {
    return Jdbc.query(connection, NO_SNAPSHOTS, row -> row.getString(1)).isEmpty();
  }

  static List<String> unmet(Connection connection, List<TableSchema> tables) throws SQLException {
    List<String> problems =
        new ArrayList<>(Jdbc.query(connection, NO_SNAPSHOTS, row -> noSnapshots(row.getString(1))));
    if (Jdbc.queryLong(connection, NO_NESTED_TRIGGERS) > 0) {
      problems.add(
          "The server has nested triggers off, so what other triggers write would not be tracked."
              + " Run: EXEC sp_configure 'nested triggers', 1; RECONFIGURE");
    }
    Batches.query(
        connection,
        UNFIT_TABLES,
        row -> {
          Name name = DSL.name(row.getString(1), row.getString(2));
          String column = row.getString(3);
          for (TableSchema table : tables) {
            if (TSQL.name(table.name()).equals(name)
                && (column.isEmpty() || table.positionOf(column) >= 0)) {
              problems.add(column.isEmpty() ? inMemory(table) : masked(table, column));
            }
          }
        });
    return problems;
  }

  private static String noSnapshots(String database) {
    return "Database %s does not allow snapshot isolation, which a sync reads under. Run: ALTER DATABASE %s SET ALLOW_SNAPSHOT_ISOLATION ON"
        .formatted(database, "[" + database.replace("]", "]]") + "]");
  }

  private static String inMemory(TableSchema table) {
    return "Table %s is memory-optimized, and its triggers cannot write to a log on disk. Leave it out of the scope."
        .formatted(table.name());
  }

  private static String masked(TableSchema table, String column) {
    return "Column %s of table %s is masked for this user, who would sync the mask in place of the value. Grant UNMASK, or exclude the column."
        .formatted(column, table.name());
  }
}
