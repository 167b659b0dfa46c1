package dev.tidemark.engine.internal.store;

import dev.tidemark.api.Scope;
import dev.tidemark.api.ScopeTable;
import dev.tidemark.api.schema.TableName;
import dev.tidemark.api.schema.TableSchema;
import dev.tidemark.engine.internal.plan.TableNames;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;

/**
 * The tables of a catalog that a scope means.
 *
 * @param options each of them, with what the scope says of it
 * @param listed the table found for each name that the scope lists
 */
record FoundTables(Map<TableSchema, ScopeTable> options, Map<String, TableName> listed) {
  private static final Set<String> MIGRATION_TABLES =
      Set.of(
          "flyway_schema_history",
          "databasechangelog",
          "databasechangeloglock",
          "databasechangeloghistory");

  static FoundTables of(KnownSchema known, Scope scope, List<String> problems) {
    List<TableSchema> candidates = known.hostTables();
    Map<TableSchema, ScopeTable> found = new LinkedHashMap<>();
    Map<String, TableName> listed = new HashMap<>();
    Function<String, List<TableSchema>> finder =
        TableNames.finder(candidates, TableSchema::name, known.catalog().defaultSchema());
    for (ScopeTable wanted : scope.tables()) {
      List<TableSchema> matches = finder.apply(wanted.name());
      if (matches.size() == 1) {
        found.put(matches.getFirst(), wanted);
        listed.put(wanted.name(), matches.getFirst().name());
      } else if (matches.size() > 1) {
        problems.add(
            "The name %s is ambiguous. Spell it as one of %s."
                .formatted(wanted.name(), matches.stream().map(TableSchema::name).toList()));
      }
    }
    if (scope.includesAllTables()) {
      problems.addAll(escapedRules(known, scope, listed));
      candidates.stream()
          .filter(table -> !isForMigrations(table))
          .forEach(table -> found.putIfAbsent(table, ScopeTable.named(table.name().toString())));
    }
    return new FoundTables(found, listed);
  }

  /** A renamed table would come back into the scope as a new one, without its rules. */
  private static List<String> escapedRules(
      KnownSchema known, Scope scope, Map<String, TableName> listed) {
    List<String> problems = new ArrayList<>();
    for (ScopeTable wanted : scope.tables()) {
      if (listed.containsKey(wanted.name()) || wanted.equals(ScopeTable.named(wanted.name()))) {
        continue;
      }
      for (TableName dropped :
          TableNames.find(
              wanted.name(),
              known.droppedTables(),
              name -> name,
              known.catalog().defaultSchema())) {
        List<String> columns =
            known.capturedHistory(dropped).orElseThrow().present().stream()
                .map(ColumnHistory.Entry::name)
                .toList();
        known.hostTables().stream()
            .filter(table -> !listed.containsValue(table.name()) && !isForMigrations(table))
            .filter(table ->
                !known.wasCaptured(known.idOf(table.name())) || table.columnNames().equals(columns))
            .findFirst()
            .ifPresent(table ->
                problems.add(
                    "Table %s, which has rules in the scope, is gone, and may have been renamed to %s. Give the rules to that table, or take them out of the scope."
                        .formatted(dropped, table.name())));
      }
    }
    return problems;
  }

  private static boolean isForMigrations(TableSchema table) {
    return MIGRATION_TABLES.contains(table.name().name().toLowerCase(Locale.ROOT));
  }
}
