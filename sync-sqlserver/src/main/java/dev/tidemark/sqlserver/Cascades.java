package dev.tidemark.sqlserver;

import static dev.tidemark.api.schema.ForeignKey.Action.SET_DEFAULT;
import static dev.tidemark.api.schema.ForeignKey.Action.SET_NULL;

import dev.tidemark.api.schema.Column;
import dev.tidemark.api.schema.ForeignKey;
import dev.tidemark.api.schema.TableName;
import dev.tidemark.api.schema.TableSchema;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Keeps the referential actions that SQL Server permits: those of one statement must reach no table
 * twice. The others become NO ACTION, which refuses a change rather than spreading it.
 */
final class Cascades {
  private final Map<TableName, Set<TableName>> children = new HashMap<>();

  private Cascades() {}

  static List<TableSchema> permitted(List<TableSchema> tables, List<TableSchema> existing) {
    Cascades deletes = new Cascades();
    Cascades updates = new Cascades();
    for (TableSchema table : existing) {
      for (ForeignKey key : table.foreignKeys()) {
        deletes.admit(key.parent(), table.name(), key.onDelete());
        updates.admit(key.parent(), table.name(), key.onUpdate());
      }
    }
    List<TableSchema> permitted = new ArrayList<>();
    for (TableSchema table : tables) {
      List<ForeignKey> keys = new ArrayList<>();
      for (ForeignKey key : table.foreignKeys()) {
        keys.add(
            new ForeignKey(
                key.name(),
                key.columns(),
                key.parent(),
                key.parentColumns(),
                deletes.admit(key.parent(), table.name(), possible(table, key, key.onDelete())),
                updates.admit(key.parent(), table.name(), possible(table, key, key.onUpdate()))));
      }
      permitted.add(
          new TableSchema(
              table.name(), table.columns(), table.primaryKey(), table.indexes(), keys));
    }
    return permitted;
  }

  // Other products accept an action that the columns cannot take, and fail only when it runs.
  private static ForeignKey.Action possible(
      TableSchema table, ForeignKey key, ForeignKey.Action action) {
    Stream<Column> required = table.columns(key.columns()).stream().filter(c -> !c.nullable());
    boolean impossible =
        switch (action) {
          case SET_NULL -> required.findAny().isPresent();
          case SET_DEFAULT -> required.anyMatch(column -> column.expression() == null);
          default -> false;
        };
    return impossible ? ForeignKey.Action.NO_ACTION : action;
  }

  private ForeignKey.Action admit(TableName parent, TableName child, ForeignKey.Action action) {
    if (action == ForeignKey.Action.NO_ACTION || action == ForeignKey.Action.RESTRICT) {
      return action;
    }
    Set<TableName> added = reachedFrom(child);
    boolean twice =
        Stream.concat(Stream.of(parent), children.keySet().stream())
            .map(this::reachedFrom)
            .anyMatch(reached -> reached.contains(parent) && !Collections.disjoint(reached, added));
    if (twice) {
      return ForeignKey.Action.NO_ACTION;
    }
    children.computeIfAbsent(parent, _ -> new HashSet<>()).add(child);
    return action;
  }

  private Set<TableName> reachedFrom(TableName table) {
    Set<TableName> reached = new HashSet<>(Set.of(table));
    children.getOrDefault(table, Set.of()).forEach(child -> reached.addAll(reachedFrom(child)));
    return reached;
  }
}
