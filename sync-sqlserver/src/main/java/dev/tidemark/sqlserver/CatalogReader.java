package dev.tidemark.sqlserver;

import dev.tidemark.api.schema.NameCase;
import dev.tidemark.api.schema.Names;
import dev.tidemark.api.schema.TableName;
import dev.tidemark.engine.dialect.Catalog;
import dev.tidemark.engine.dialect.Jdbc;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Reads the catalog with a fixed number of queries, however many tables there are. */
final class CatalogReader {
  private static final String STAMP =
      """
      select
        (select concat(count(*), ' ', sum(cast(checksum(object_id, schema_id, name,
          modify_date) as bigint))) from sys.tables),
        (select sum(cast(checksum(object_id, name, user_type_id, max_length, scale,
          cast(is_nullable as int)) as bigint)) from sys.columns),
        (select sum(cast(checksum(object_id, index_id) as bigint)) from sys.indexes),
        (select sum(cast(object_id as bigint)) from sys.triggers where is_disabled = 0),
        (select sum(cast(object_id as bigint) + cast(is_disabled as int)) from sys.foreign_keys)\
      """;

  // Not the history of a temporal table, which the server writes, nor the diagrams of its tools.
  private static final String TABLES =
      """
      select object_id, schema_name(schema_id), name from sys.tables
      where is_ms_shipped = 0 and temporal_type <> 1 and name <> 'sysdiagrams'\
      """;

  private static final String SPELLINGS =
      "select TABLE_SCHEMA, TABLE_NAME, COLUMN_NAME from INFORMATION_SCHEMA.COLUMNS";

  // The guard against TRUNCATE counts as a trigger: without it, too, writes may be missed.
  private static final String TRIGGERS =
      """
      select parent_id, name, 1 from sys.triggers where is_disabled = 0
      union all
      select referenced_object_id, name, 0 from sys.foreign_keys\
      """;

  private CatalogReader() {}

  static Object stamp(Connection connection) throws SQLException {
    return Jdbc.query(
        connection,
        STAMP,
        row ->
            Arrays.asList(
                row.getString(1),
                row.getString(2),
                row.getString(3),
                row.getString(4),
                row.getString(5)));
  }

  static Catalog read(Connection connection, Formulas formulas) throws SQLException {
    Map<Integer, TableParts> tables = tables(connection);
    CatalogColumns.read(connection, tables);
    for (Map.Entry<Integer, TableParts> table : tables.entrySet()) {
      formulas.read(connection, table.getKey(), table.getValue());
    }
    CatalogKeys.readIndexes(connection, tables);
    CatalogKeys.readForeignKeys(connection, tables);
    forEach(
        connection,
        TRIGGERS,
        tables,
        (table, row) -> {
          String name = row.getString(2);
          if (name.startsWith(Triggers.PREFIX)) {
            table.trackingTriggers.add(name);
          } else {
            table.hasHostTriggers |= row.getInt(3) == 1;
          }
        });
    Map<TableName, Catalog.Table> byName = new LinkedHashMap<>();
    tables.values().stream()
        .sorted(Comparator.comparing(table -> table.name.toString()))
        .forEach(table -> byName.put(table.name, table.build()));
    return new Catalog(SqlServerSyntax.DEFAULT_SCHEMA, NameCase.PRESERVE, byName);
  }

  private static Map<Integer, TableParts> tables(Connection connection) throws SQLException {
    Map<TableName, List<String>> spellings = new HashMap<>();
    Batches.query(
        connection,
        SPELLINGS,
        row ->
            spellings
                .computeIfAbsent(name(row.getString(1), row.getString(2)), _ -> new ArrayList<>())
                .add(row.getString(3)));
    Map<Integer, TableParts> tables = new HashMap<>();
    Batches.query(
        connection,
        TABLES,
        row -> {
          TableName found = name(row.getString(2), row.getString(3));
          TableName name =
              spellings.containsKey(found)
                  ? found
                  : Names.matching(found.toString(), spellings.keySet(), TableName::toString)
                      .stream()
                      .findFirst()
                      .orElse(found);
          if (!TruncateGuard.isGuard(name)) {
            tables.put(
                row.getInt(1), new TableParts(name, spellings.getOrDefault(name, List.of())));
          }
        });
    return tables;
  }

  private static TableName name(String schema, String table) {
    return new TableName(schema.equals(SqlServerSyntax.DEFAULT_SCHEMA) ? "" : schema, table);
  }

  /** Runs a query whose first column is a table's id, and passes on the rows of known tables. */
  static void forEach(
      Connection connection, String query, Map<Integer, TableParts> tables, PartReader reader)
      throws SQLException {
    Batches.query(
        connection,
        query,
        row -> {
          TableParts table = tables.get(row.getInt(1));
          if (table != null) {
            reader.read(table, row);
          }
        });
  }

  /** Adds what a row says to a table. */
  @FunctionalInterface
  interface PartReader {
    void read(TableParts table, ResultSet row) throws SQLException;
  }
}
