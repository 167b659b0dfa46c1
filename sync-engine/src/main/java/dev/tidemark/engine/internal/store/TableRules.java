package dev.tidemark.engine.internal.store;

import dev.tidemark.api.schema.Column;
import dev.tidemark.api.schema.ForeignKey;
import dev.tidemark.api.schema.TableName;
import dev.tidemark.api.schema.TableSchema;
import dev.tidemark.api.schema.ValueKind;
import dev.tidemark.engine.dialect.Dialect;
import dev.tidemark.engine.internal.plan.TableOrder;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** What a table must be like to be synced. */
public final class TableRules {
  private TableRules() {}

  /** Returns every reason for which these tables cannot be synced in a database of the dialect. */
  public static List<String> problems(Dialect dialect, List<TableSchema> tables) {
    List<String> problems = new ArrayList<>();
    Map<Integer, TableName> ids = new HashMap<>();
    for (TableSchema table : tables) {
      if (table.primaryKey().isEmpty()) {
        problems.add(
            "Table "
                + table.name()
                + " has no primary key. Add one, or leave it out of the scope.");
      }
      for (Column column : table.columns()) {
        String start = "Column " + column.name() + " of table " + table.name();
        if (column.kind() == ValueKind.UNSUPPORTED && column.insertable()) {
          problems.add(
              start
                  + " has the type "
                  + column.type()
                  + ", which cannot travel without loss. Change the type, or leave it out.");
        } else if (!column.insertable() && table.primaryKey().contains(column.name())) {
          problems.add(
              start + " is computed and part of the primary key. Use a key that can be written.");
        }
      }
      TableName twin = ids.put(TrackedTable.idOf(table.name()), table.name());
      if (twin != null && !twin.equals(table.name())) {
        problems.add(
            "The names of tables %s and %s give the same tracking id. Rename one of them."
                .formatted(twin, table.name()));
      }
    }
    if (dialect.cycleWriter().isEmpty()) {
      problems.addAll(strictCycles(dialect, tables));
    }
    return problems;
  }

  private static List<String> strictCycles(Dialect dialect, List<TableSchema> tables) {
    List<TableSchema> strict = tables.stream().map(TableRules::withNotNullKeysOnly).toList();
    return TableOrder.groups(strict, table -> table).stream()
        .filter(group -> group.size() > 1)
        .map(cycle ->
            ("Tables %s form a cycle of NOT NULL foreign keys, which %s cannot defer, so none of"
                    + " their rows could go in first. Make one of those columns nullable.")
                .formatted(cycle.stream().map(TableSchema::name).toList(), dialect.product()))
        .toList();
  }

  private static TableSchema withNotNullKeysOnly(TableSchema table) {
    List<ForeignKey> keys =
        table.foreignKeys().stream()
            .filter(key -> table.columns(key.columns()).stream().noneMatch(Column::nullable))
            .toList();
    return new TableSchema(table.name(), table.columns(), table.primaryKey(), List.of(), keys);
  }
}
