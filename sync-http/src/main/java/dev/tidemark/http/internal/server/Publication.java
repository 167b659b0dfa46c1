package dev.tidemark.http.internal.server;

import static java.util.stream.Collectors.toMap;
import static java.util.stream.Collectors.toSet;

import dev.tidemark.api.ColumnRules;
import dev.tidemark.api.Scope;
import dev.tidemark.api.ScopeException;
import dev.tidemark.api.ScopeTable;
import dev.tidemark.api.protocol.ScopeSchema;
import dev.tidemark.api.protocol.Shelf;
import dev.tidemark.api.schema.TableName;
import dev.tidemark.api.schema.TableSchema;
import dev.tidemark.engine.internal.codec.Allowance;
import dev.tidemark.engine.internal.hash.Hashes;
import dev.tidemark.engine.internal.wire.Wire;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** The tables and columns that the host has agreed to serve of a scope. */
record Publication(Map<TableName, Set<String>> columns) {

  static Publication of(ScopeSchema schema) {
    return new Publication(
        schema.tables().stream()
            .collect(toMap(TableSchema::name, table -> Set.copyOf(table.columnNames()))));
  }

  static Optional<Publication> latest(Shelf shelf, Scope scope) {
    return shelf.parts(nameFor(scope)).stream()
        .max(Long::compare)
        .flatMap(last -> shelf.get(nameFor(scope), last))
        .map(frame -> Wire.unpack(Publication.class, frame, Allowance.UNLIMITED));
  }

  void store(Shelf shelf, Scope scope) {
    while (!latest(shelf, scope).equals(Optional.of(this))) {
      shelf.add(nameFor(scope), shelf.parts(nameFor(scope)).size(), Wire.pack(this), false);
    }
  }

  /**
   * Forgets the columns that have been dropped, so that one which is added later is not taken for
   * their new name. It gives way to a publication that another process stores meanwhile.
   */
  void forgetDropped(Shelf shelf, Scope scope, ScopeSchema found) {
    Map<TableName, Set<String>> left = new HashMap<>(columns);
    for (TableSchema table : found.tables()) {
      left.computeIfPresent(
          table.name(),
          (name, published) ->
              table.columnNames().stream().filter(published::contains).collect(toSet()));
    }
    if (!left.equals(columns)) {
      int next = shelf.parts(nameFor(scope)).size();
      if (latest(shelf, scope).equals(Optional.of(this))) {
        shelf.add(nameFor(scope), next, Wire.pack(new Publication(left)), false);
      }
    }
  }

  /** Were a renamed column held back as a new one, members' writes to the old would go nowhere. */
  List<String> possibleRenamesIn(ScopeSchema found) {
    List<String> problems = new ArrayList<>();
    for (TableSchema table : found.tables()) {
      List<String> gone =
          columns.getOrDefault(table.name(), Set.of()).stream()
              .filter(name -> table.positionOf(name) < 0)
              .sorted()
              .toList();
      if (!gone.isEmpty() && !addedTo(table).isEmpty()) {
        problems.add(
            "Columns %s of table %s are gone at the hub, and may have been renamed. Call the endpoint's publishSchema."
                .formatted(gone, table.name()));
      }
    }
    return problems;
  }

  // A host that lists other tables or columns has thereby said what to serve.
  private static String nameFor(Scope scope) {
    record Listing(boolean all, Map<String, ColumnRules> tables) {}
    Map<String, ColumnRules> tables = new HashMap<>();
    scope.tables().forEach(table -> tables.put(table.name(), table.columns()));
    long listing = Hashes.of(Wire.encode(new Listing(scope.includesAllTables(), tables)));
    return "published/" + listing + "/" + scope.name();
  }

  /** Names the tables and columns that a scope finds now, and that are not published. */
  List<String> addedIn(ScopeSchema found) {
    List<String> added = new ArrayList<>();
    for (TableSchema table : found.tables()) {
      if (columns.containsKey(table.name())) {
        addedTo(table).forEach(column -> added.add(table.name() + "." + column));
      } else {
        added.add(table.name().toString());
      }
    }
    return added;
  }

  private List<String> addedTo(TableSchema table) {
    Set<String> published = columns.getOrDefault(table.name(), Set.of());
    return table.columnNames().stream().filter(name -> !published.contains(name)).toList();
  }

  /** Returns the scope without what has been added since, given all that it finds now. */
  Scope narrow(Scope scope, ScopeSchema found) {
    Map<TableName, ScopeTable> listed = View.listedIn(scope, found);
    boolean all =
        scope.includesAllTables()
            && found.tables().stream().map(TableSchema::name).allMatch(columns::containsKey);
    Map<String, ScopeTable> tables = new LinkedHashMap<>();
    scope.tables().forEach(table -> tables.put(table.name(), table));
    for (TableSchema table : found.tables()) {

      ScopeTable rules =
          listed.getOrDefault(table.name(), ScopeTable.named(table.name().toString()));
      if (!columns.containsKey(table.name())) {
        tables.remove(rules.name());
        continue;
      }
      String[] added = addedTo(table).toArray(String[]::new);
      if (added.length > 0) {
        tables.put(rules.name(), rules.excludeColumns(added));
      } else if (!all) {
        tables.put(rules.name(), rules);
      }
    }
    if (tables.isEmpty() && !all) {
      throw new ScopeException(
          scope.name(),
          List.of("The endpoint serves none of its tables yet. Call its publishSchema."));
    }
    return new Scope(scope.name(), all, List.copyOf(tables.values()), scope.parameters());
  }
}
