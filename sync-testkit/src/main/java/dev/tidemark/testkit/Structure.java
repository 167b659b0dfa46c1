package dev.tidemark.testkit;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidemark.api.schema.Names;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * The tables of a database, by plain JDBC metadata. A table is named as in a scope: in any letter
 * case, and with its schema unless that is the default one.
 */
public final class Structure {
  private final TestDatabase database;

  Structure(TestDatabase database) {
    this.database = database;
  }

  /** Returns whether there is such a table. */
  public boolean hasTable(String table) {
    return !matching(table).isEmpty();
  }

  /** Returns a table's exact name, quoted for SQL. */
  public String quoted(String table) {
    Table found = find(table);
    return (found.schema == null ? "" : quote(found.schema) + ".") + quote(found.name);
  }

  /** Returns the exact name of a table's column, quoted for SQL. */
  public String quoted(String table, String column) {
    List<String> matches = Names.matching(column, columns(table), name -> name);
    assertThat(matches).as("columns called %s in %s of %s", column, table, database).hasSize(1);
    return quote(matches.getFirst());
  }

  /** Returns the exact names of a table's columns, in order. */
  public List<String> columns(String table) {
    String sql = "SELECT * FROM " + quoted(table) + " WHERE 1 = 0";
    return database.jdbc(connection -> {
      try (Statement statement = connection.createStatement();
          ResultSet none = statement.executeQuery(sql)) {
        List<String> names = new ArrayList<>();
        for (int i = 1; i <= none.getMetaData().getColumnCount(); i++) {
          names.add(none.getMetaData().getColumnLabel(i));
        }
        return names;
      }
    });
  }

  /** Returns the columns of each index of a table, in lower case and joined by commas. */
  public List<String> indexes(String table) {
    Table found = find(table);
    return database.jdbc(connection -> {
      Map<String, String> indexes = new TreeMap<>();
      try (ResultSet rows =
          connection.getMetaData().getIndexInfo(null, found.schema, found.name, false, true)) {
        while (rows.next()) {
          String index = rows.getString("INDEX_NAME");
          String column = rows.getString("COLUMN_NAME");
          if (index != null && column != null) {
            indexes.merge(index, column.toLowerCase(Locale.ROOT), (a, b) -> a + "," + b);
          }
        }
      }
      return List.copyOf(indexes.values());
    });
  }

  /** Returns the sorted names of all schemas, tables, triggers and routines. */
  public List<String> objects() {
    List<String> names = new ArrayList<>();
    tables().forEach(table -> names.add("table " + table.label));
    database.column(database.factory().triggersAndRoutinesQuery()).forEach(n -> names.add("" + n));
    names.addAll(database.jdbc(Structure::schemas));
    return names.stream().sorted().toList();
  }

  private static List<String> schemas(Connection connection) throws SQLException {
    List<String> names = new ArrayList<>();
    try (ResultSet rows = connection.getMetaData().getSchemas()) {
      while (rows.next()) {
        names.add("schema " + rows.getString("TABLE_SCHEM"));
      }
    }
    return names;
  }

  private Table find(String table) {
    List<Table> matches = matching(table);
    assertThat(matches).as("tables called %s in %s", table, database).hasSize(1);
    return matches.getFirst();
  }

  private List<Table> matching(String table) {
    return Names.matching(table, tables(), Table::label);
  }

  private List<Table> tables() {
    return database.jdbc(connection -> {
      String home = connection.getSchema();
      String[] types = {"TABLE", "BASE TABLE", "PARTITIONED TABLE"};
      List<Table> tables = new ArrayList<>();
      try (ResultSet rows =
          connection.getMetaData().getTables(connection.getCatalog(), null, "%", types)) {
        while (rows.next()) {
          String schema = rows.getString("TABLE_SCHEM");
          String name = rows.getString("TABLE_NAME");
          boolean atHome = schema == null || schema.equalsIgnoreCase(home);
          tables.add(new Table(schema, name, atHome ? name : schema + "." + name));
        }
      }
      return tables;
    });
  }

  /** Returns a name in double quotes. */
  public static String quote(String name) {
    return '"' + name.replace("\"", "\"\"") + '"';
  }

  private record Table(@Nullable String schema, String name, String label) {}
}
