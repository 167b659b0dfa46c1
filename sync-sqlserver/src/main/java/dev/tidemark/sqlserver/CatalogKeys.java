package dev.tidemark.sqlserver;

import dev.tidemark.api.schema.ForeignKey;
import dev.tidemark.api.schema.Index;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/** Reads the primary keys, indexes and foreign keys of all tables. */
final class CatalogKeys {
  // Only row-store indexes order or constrain rows.
  private static final String INDEXES =
      """
      select i.object_id, i.name, i.is_primary_key, i.is_unique_constraint, i.is_unique,
        i.filter_definition, c.column_id, c.is_descending_key
      from sys.indexes as i
      join sys.index_columns as c on c.object_id = i.object_id and c.index_id = i.index_id
      where i.type in (1, 2) and i.is_hypothetical = 0 and i.is_disabled = 0 and c.key_ordinal > 0
      order by i.object_id, i.index_id, c.key_ordinal\
      """;

  private static final String FOREIGN_KEYS =
      """
      select k.parent_object_id, k.name, k.referenced_object_id, k.delete_referential_action_desc,
        k.update_referential_action_desc, c.parent_column_id, c.referenced_column_id
      from sys.foreign_keys as k
      join sys.foreign_key_columns as c on c.constraint_object_id = k.object_id
      where k.is_disabled = 0
      order by k.object_id, c.constraint_column_id\
      """;

  private CatalogKeys() {}

  static void readIndexes(Connection connection, Map<Integer, TableParts> tables)
      throws SQLException {
    Map<IndexHead, List<Integer>> columns = new LinkedHashMap<>();
    Map<IndexHead, List<Integer>> descending = new HashMap<>();
    CatalogReader.forEach(
        connection,
        INDEXES,
        tables,
        (table, row) -> {
          Index.Kind kind =
              row.getBoolean(4)
                  ? Index.Kind.UNIQUE_CONSTRAINT
                  : row.getBoolean(5) ? Index.Kind.UNIQUE_INDEX : Index.Kind.PLAIN;
          IndexHead head =
              new IndexHead(
                  table,
                  row.getString(2),
                  row.getBoolean(3),
                  kind,
                  Objects.requireNonNullElse(row.getString(6), ""));
          add(columns, head, row.getInt(7));
          if (row.getBoolean(8)) {
            add(descending, head, row.getInt(7));
          }
        });
    columns.forEach((head, ids) -> {
      TableParts table = head.table();
      List<String> names = table.names(ids);
      if (head.primary()) {
        table.primaryKey = names;
      } else if (!names.isEmpty()) {
        Set<String> downwards = Set.copyOf(table.names(descending.getOrDefault(head, List.of())));
        table.indexes.add(new Index(head.name(), names, head.kind(), downwards, head.filter()));
      }
    });
  }

  static void readForeignKeys(Connection connection, Map<Integer, TableParts> tables)
      throws SQLException {
    Map<KeyHead, List<Integer>> columns = new LinkedHashMap<>();
    Map<KeyHead, List<Integer>> parentColumns = new HashMap<>();
    CatalogReader.forEach(
        connection,
        FOREIGN_KEYS,
        tables,
        (table, row) -> {
          TableParts parent = tables.get(row.getInt(3));
          if (parent != null) {
            KeyHead head =
                new KeyHead(table, row.getString(2), parent, row.getString(4), row.getString(5));
            add(columns, head, row.getInt(6));
            add(parentColumns, head, row.getInt(7));
          }
        });
    columns.forEach((head, ids) ->
        head.table()
            .foreignKeys
            .add(
                new ForeignKey(
                    head.name(),
                    head.table().names(ids),
                    head.parent().name,
                    head.parent().names(parentColumns.getOrDefault(head, List.of())),
                    ForeignKey.Action.fromSql(head.onDelete()),
                    ForeignKey.Action.fromSql(head.onUpdate()))));
  }

  private static <K> void add(Map<K, List<Integer>> columns, K owner, int column) {
    columns.computeIfAbsent(owner, _ -> new ArrayList<>()).add(column);
  }

  private record IndexHead(
      TableParts table, String name, boolean primary, Index.Kind kind, String filter) {}

  private record KeyHead(
      TableParts table, String name, TableParts parent, String onDelete, String onUpdate) {}
}
