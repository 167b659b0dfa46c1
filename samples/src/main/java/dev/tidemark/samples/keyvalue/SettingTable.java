package dev.tidemark.samples.keyvalue;

import dev.tidemark.api.ColumnRules;
import dev.tidemark.api.ReplicaId;
import dev.tidemark.api.Row;
import dev.tidemark.api.RowRules;
import dev.tidemark.api.Scope;
import dev.tidemark.api.ScopeTable;
import dev.tidemark.api.StoreException;
import dev.tidemark.api.protocol.Dropped;
import dev.tidemark.api.protocol.ScopeSchema;
import dev.tidemark.api.schema.Column;
import dev.tidemark.api.schema.ColumnType;
import dev.tidemark.api.schema.NameCase;
import dev.tidemark.api.schema.TableName;
import dev.tidemark.api.schema.TableSchema;
import dev.tidemark.api.schema.ValueKind;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The table that the map appears as. */
final class SettingTable {
  static final TableName NAME = TableName.of("setting");
  static final TableSchema SCHEMA =
      new TableSchema(
          NAME,
          List.of(
              Column.of("name", ColumnType.of(ValueKind.TEXT, 200, 0), false),
              Column.of("content", ColumnType.of(ValueKind.TEXT), false)),
          List.of("name"),
          List.of(),
          List.of());

  private static final long REVISION = ReplicaId.random().value();

  private SettingTable() {}

  /** Returns what a scope finds here. A hub that lacks the table creates it from this. */
  static ScopeSchema in(Scope scope) {
    Map<String, TableName> listed = new HashMap<>();
    List<String> problems = new ArrayList<>();
    for (ScopeTable table : scope.tables()) {
      if (table.name().equalsIgnoreCase(NAME.name())) {
        listed.put(table.name(), NAME);
        if (!table.rows().equals(RowRules.ALL) || !table.columns().equals(ColumnRules.ALL)) {
          problems.add("The map syncs whole. Give table setting no filter and no column rules.");
        }
      }
    }
    List<TableSchema> found =
        scope.includesAllTables() || !listed.isEmpty() ? List.of(SCHEMA) : List.of();
    return new ScopeSchema(
        REVISION + scope.hashCode(),
        "a map",
        NameCase.PRESERVE,
        found,
        listed,
        problems,
        Map.of(),
        Map.of(),
        Dropped.NONE,
        /* acceptsAdditions= */ false,
        /* slice= */ 0);
  }

  static Row key(String name) {
    return new Row(SCHEMA.primaryKey(), List.of(name));
  }

  static Optional<Row> row(String name, @Nullable String value) {
    return Optional.ofNullable(value)
        .map(text -> new Row(SCHEMA.columnNames(), List.of(name, text)));
  }

  /** Returns the value in a row, or null for a delete. */
  static @Nullable String valueOf(Optional<Row> row) {
    return row.map(present -> text(present.get("content"))).orElse(null);
  }

  static String text(@Nullable Object value) {
    if (value instanceof String text) {
      return text;
    }
    throw new StoreException(
        "Table setting has a row that is not text. Make its columns text and NOT NULL.",
        null,
        false);
  }
}
