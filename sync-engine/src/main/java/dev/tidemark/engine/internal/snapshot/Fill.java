package dev.tidemark.engine.internal.snapshot;

import static java.util.Objects.requireNonNull;

import dev.tidemark.api.Scope;
import dev.tidemark.api.ScopeException;
import dev.tidemark.api.ScopeTable;
import dev.tidemark.api.SyncDirection;
import dev.tidemark.api.protocol.ScopeSchema;
import dev.tidemark.api.protocol.Share;
import dev.tidemark.api.protocol.TableSelection;
import dev.tidemark.api.schema.TableName;
import dev.tidemark.api.schema.TableSchema;
import dev.tidemark.engine.internal.plan.TableNames;
import dev.tidemark.engine.internal.slice.ColumnChoice;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Function;

/**
 * A member's scope as it falls on a snapshot.
 *
 * @param scope the member's scope, in which the tables that the snapshot withholds only upload
 * @param schema the snapshot's tables that are in it
 * @param positions where each table whose rows the snapshot holds is in the manifest
 */
public record Fill(
    Manifest manifest, Scope scope, ScopeSchema schema, Map<TableName, Integer> positions) {

  public static Fill of(Manifest manifest, Scope scope) {
    ScopeSchema stored = manifest.schema();
    Map<TableName, Integer> positions = new HashMap<>();
    manifest.tables().forEach(table -> positions.put(table.columns().table(), positions.size()));
    Map<String, TableName> listed = new HashMap<>();
    List<ScopeTable> tables = new ArrayList<>();
    Function<String, List<TableSchema>> finder =
        TableNames.finder(stored.tables(), TableSchema::name, "");
    for (ScopeTable table : scope.tables()) {
      Optional<TableName> found = find(stored, finder, table.name());
      found.ifPresent(name -> listed.put(table.name(), name));
      boolean withheld = found.isPresent() && !positions.containsKey(found.get());
      tables.add(withheld ? table.direction(SyncDirection.UPLOAD) : table);
    }
    Set<TableName> named = Set.copyOf(listed.values());
    List<TableSchema> selected =
        stored.tables().stream()
            .filter(table ->
                named.contains(table.name())
                    || (scope.includesAllTables() && positions.containsKey(table.name())))
            .toList();
    List<String> problems = manifest.selection().problemsOf(Selection.of(scope, listed));
    for (ScopeTable table : scope.tables()) {
      TableName name = listed.get(table.name());
      for (TableSchema held :
          name == null ? List.<TableSchema>of() : finder.apply(name.toString())) {
        List<String> unwanted = ColumnChoice.of(held, table, new ArrayList<>()).excluded();
        if (!unwanted.isEmpty()) {
          problems.add(
              "The snapshot holds the columns %s of table %s, which the scope leaves out. Write one of this scope."
                  .formatted(unwanted, held.name()));
        }
      }
    }
    if (!problems.isEmpty()) {
      throw new ScopeException(scope.name(), problems);
    }
    return new Fill(
        manifest,
        new Scope(scope.name(), scope.includesAllTables(), tables, scope.parameters()),
        restate(stored, ThreadLocalRandom.current().nextLong(), selected, listed),
        positions);
  }

  private static Optional<TableName> find(
      ScopeSchema stored, Function<String, List<TableSchema>> finder, String name) {
    // The writer's spelling may hold the hub's default schema, which the snapshot does not know.
    TableName alike = stored.listed().get(name);
    if (alike != null) {
      return Optional.of(alike);
    }
    List<TableSchema> found = finder.apply(name);
    return found.size() == 1 ? Optional.of(found.getFirst().name()) : Optional.empty();
  }

  static ScopeSchema restate(
      ScopeSchema schema, long revision, List<TableSchema> tables, Map<String, TableName> listed) {
    return new ScopeSchema(
        revision,
        schema.product(),
        schema.nameCase(),
        tables,
        listed,
        schema.problems(),
        schema.shares(),
        schema.unknownExclusions(),
        schema.dropped(),
        false,
        schema.slice());
  }

  int positionOf(TableSelection table) {
    return requireNonNull(positions.get(table.table()));
  }

  Manifest.Table table(TableSelection table) {
    return manifest.tables().get(positionOf(table));
  }

  boolean isSlice(TableName table) {
    return schema.shares().get(table) == Share.FEWER_ROWS;
  }

  /** The first segment holds no evictions, so a filtered member that is behind it compares keys. */
  long forgottenTick(Manifest.Table table) {
    return isSlice(table.columns().table())
        ? manifest.base().tick()
        : table.header().forgottenTick();
  }
}
