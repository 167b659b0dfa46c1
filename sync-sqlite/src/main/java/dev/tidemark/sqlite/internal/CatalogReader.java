package dev.tidemark.sqlite.internal;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toSet;

import dev.tidemark.api.schema.ForeignKey;
import dev.tidemark.api.schema.NameCase;
import dev.tidemark.api.schema.TableName;
import dev.tidemark.engine.dialect.Catalog;
import dev.tidemark.engine.dialect.Jdbc;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/** Reads the ordinary tables of the main database. */
final class CatalogReader {
  private static final String TABLES =
      """
      select name from pragma_table_list
      where schema = 'main' and type = 'table' and name not like 'sqlite\\_%' escape '\\'
      """;
  // A foreign key names its parent in any letter case, and may leave out the parent's key.
  private static final String FOREIGN_KEYS =
      """
      select f.id, f."from", f.on_delete, f.on_update, f."table", p.name
      from pragma_foreign_key_list(?, 'main') f
      join pragma_table_xinfo(f."table", 'main') p
        on p.name = f."to" collate nocase or (f."to" is null and p.pk = f.seq + 1)
      order by f.id desc, f.seq
      """;

  private final Connection connection;
  private final Map<String, String> tableSql = new LinkedHashMap<>();
  private final Map<String, String> indexSql = new HashMap<>();
  private final Map<String, List<String>> triggersByTable = new HashMap<>();
  private final Map<String, String> tablesByFoldedName = new HashMap<>();

  CatalogReader(Connection connection) {
    this.connection = connection;
  }

  Catalog read(Definitions definitions) throws SQLException {
    readStatements();
    List<Definition> all = new ArrayList<>();
    Map<TableName, Catalog.Table> tables = new LinkedHashMap<>();
    for (Map.Entry<String, String> table : tableSql.entrySet()) {
      String name = table.getKey();
      Definition definition =
          new TableReader(connection, name, table.getValue(), indexSql).read(foreignKeys(name));
      all.add(definition);
      List<String> triggers = triggersByTable.getOrDefault(folded(name), List.of());
      Set<String> ours = triggers.stream().filter(TrackingNames::isTracking).collect(toSet());
      tables.put(
          definition.schema().name(),
          new Catalog.Table(definition.schema(), ours.size() < triggers.size(), ours));
    }
    definitions.replace(
        all, tableSql.containsKey(TrackingNames.CAPTURED) ? Captured.read(connection) : Map.of());
    return new Catalog("main", NameCase.PRESERVE, tables);
  }

  private void readStatements() throws SQLException {
    record Entry(String type, String name, String table, String sql) {}
    Set<String> ordinary = Set.copyOf(Jdbc.query(connection, TABLES, rows -> rows.getString(1)));
    for (Entry entry :
        Jdbc.query(
            connection,
            "select type, name, tbl_name, sql from main.sqlite_master"
                + " where sql is not null order by name",
            rows ->
                new Entry(
                    rows.getString(1), rows.getString(2), rows.getString(3), rows.getString(4)))) {
      if (entry.type().equals("index")) {
        indexSql.put(entry.name(), entry.sql());
      } else if (entry.type().equals("trigger")) {
        triggersByTable
            .computeIfAbsent(folded(entry.table()), _ -> new ArrayList<>())
            .add(entry.name());
      } else if (ordinary.contains(entry.name())) {
        tableSql.put(entry.name(), entry.sql());
        tablesByFoldedName.put(folded(entry.name()), entry.name());
      }
    }
  }

  private List<ForeignKey> foreignKeys(String table) throws SQLException {
    record Part(
        int id, String column, String onDelete, String onUpdate, String parent, String to) {}
    return Jdbc.query(
            connection,
            FOREIGN_KEYS,
            rows ->
                new Part(
                    rows.getInt(1),
                    rows.getString(2),
                    rows.getString(3),
                    rows.getString(4),
                    rows.getString(5),
                    rows.getString(6)),
            table)
        .stream()
        .collect(groupingBy(Part::id, LinkedHashMap::new, Collectors.toList()))
        .values()
        .stream()
        .map(parts -> {
          Part first = parts.getFirst();
          return new ForeignKey(
              "",
              parts.stream().map(Part::column).toList(),
              SqliteSyntax.tableName(
                  tablesByFoldedName.getOrDefault(folded(first.parent()), first.parent())),
              parts.stream().map(Part::to).toList(),
              ForeignKey.Action.fromSql(first.onDelete()),
              ForeignKey.Action.fromSql(first.onUpdate()));
        })
        .toList();
  }

  /** SQLite ignores the case of ASCII letters alone. */
  private static String folded(String name) {
    StringBuilder folded = new StringBuilder();
    name.chars().forEach(c -> folded.append((char) (c <= 'Z' ? Character.toLowerCase(c) : c)));
    return folded.toString();
  }
}
