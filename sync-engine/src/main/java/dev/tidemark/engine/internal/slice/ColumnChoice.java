package dev.tidemark.engine.internal.slice;

import dev.tidemark.api.ColumnRules;
import dev.tidemark.api.ScopeTable;
import dev.tidemark.api.SyncDirection;
import dev.tidemark.api.schema.Column;
import dev.tidemark.api.schema.Names;
import dev.tidemark.api.schema.TableSchema;
import dev.tidemark.engine.internal.store.ColumnHistory;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * The column rules of one table, with exact names.
 *
 * @param table the table with the columns that travel, and the constraints that need no others
 * @param groups columns that count as one when merging
 */
public record ColumnChoice(
    TableSchema table, List<String> excluded, boolean merged, List<List<String>> groups) {

  public static ColumnChoice of(TableSchema table, ScopeTable listed, List<String> problems) {
    ColumnRules rules = listed.columns();
    if (rules.equals(ColumnRules.ALL)) {
      return new ColumnChoice(table, List.of(), false, List.of());
    }
    List<String> only = exact(table, rules.only(), problems);
    // One side may well lack a column that does not travel.
    List<String> named =
        rules.excluded().stream()
            .flatMap(name -> Names.matching(name, table.columnNames(), each -> each).stream())
            .toList();
    List<String> kept = new ArrayList<>();
    List<String> excluded = new ArrayList<>();
    for (Column column : table.columns()) {
      boolean key = table.primaryKey().contains(column.name());
      boolean out =
          named.contains(column.name())
              || !(key || rules.only().isEmpty() || only.contains(column.name()));
      String start = "Column " + column.name() + " of table " + table.name();
      if (out && key) {
        problems.add(start + " is part of the primary key, and cannot be left out.");
      } else if (out && needsValue(column) && listed.direction().allows(SyncDirection.UPLOAD)) {
        problems.add(
            start
                + " is NOT NULL with no default, so no row could be inserted without it. Sync it, or give it a default.");
      }
      (out && !key ? excluded : kept).add(column.name());
    }
    TableSchema cut =
        new TableSchema(
            table.name(),
            table.columns(kept),
            table.primaryKey(),
            table.indexes().stream().filter(index -> kept.containsAll(index.columns())).toList(),
            table.foreignKeys().stream().filter(key -> kept.containsAll(key.columns())).toList());
    return new ColumnChoice(
        cut,
        excluded,
        rules.merged(),
        rules.groups().stream().map(group -> exact(table, group, problems)).toList());
  }

  /** Returns the names in the rules that the table has never had. The other side may have them. */
  public static List<String> unknown(ColumnHistory table, ScopeTable listed) {
    return Stream.concat(listed.columns().excluded().stream(), selected(listed))
        .filter(name -> !table.hasHad(name))
        .toList();
  }

  /** A column that is selected by a name which it no longer has would stop syncing. */
  public static List<String> renamed(ColumnHistory table, ScopeTable listed) {
    return selected(listed)
        .filter(table::hasRenamed)
        .map(name ->
            "Column %s of table %s may have been renamed. Give the scope its new name, or take it out."
                .formatted(name, table.table()))
        .toList();
  }

  private static Stream<String> selected(ScopeTable listed) {
    return Stream.concat(
        listed.columns().only().stream(), listed.columns().groups().stream().flatMap(List::stream));
  }

  /** Returns whether no row can be inserted without a value for the column. */
  public static boolean needsValue(Column column) {
    return !column.nullable()
        && column.expression() == null
        && column.insertable()
        && !column.generation().isIdentity();
  }

  private static List<String> exact(TableSchema table, List<String> names, List<String> problems) {
    return names.stream()
        // It may have been dropped, or be yet to be added from the other side.
        .filter(name -> !Names.matching(name, table.columns(), Column::name).isEmpty())
        .flatMap(name -> find(table, name, problems).stream())
        .map(Column::name)
        .toList();
  }

  static Optional<Column> find(TableSchema table, String name, List<String> problems) {
    List<Column> found = Names.matching(name, table.columns(), Column::name);
    if (found.size() != 1) {
      problems.add(
          "%s does not name exactly one column of table %s, which has %s."
              .formatted(name, table.name(), table.columnNames()));
    }
    return found.size() == 1 ? Optional.of(found.getFirst()) : Optional.empty();
  }
}
