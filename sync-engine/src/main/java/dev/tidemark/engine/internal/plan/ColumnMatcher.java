package dev.tidemark.engine.internal.plan;

import dev.tidemark.api.ScopeTable;
import dev.tidemark.api.SyncDirection;
import dev.tidemark.api.TableMapping;
import dev.tidemark.api.protocol.Share;
import dev.tidemark.api.schema.Column;
import dev.tidemark.api.schema.ColumnType;
import dev.tidemark.api.schema.Names;
import dev.tidemark.api.schema.TableSchema;
import dev.tidemark.api.schema.ValueKind;
import dev.tidemark.engine.value.Conversions;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Pairs the columns of one table on two sides, and says where they do not fit. */
final class ColumnMatcher {
  private final TableSchema local;
  private final TableSchema remote;
  private final SyncDirection direction;
  private final List<String> problems;
  private final TableMapping mapping;
  private final Map<Integer, TableMapping.Transform> transforms = new HashMap<>();
  private final List<Column> missingLocally = new ArrayList<>();
  private final List<Column> missingRemotely = new ArrayList<>();
  private final Map<String, String> localByRemote = new LinkedHashMap<>();

  ColumnMatcher(
      TableSchema local,
      TableSchema remote,
      SyncDirection direction,
      @Nullable ScopeTable listed,
      List<String> problems) {
    this.mapping = (listed == null ? ScopeTable.named("any") : listed).mapping();
    this.local = local;
    this.remote = remote;
    this.direction = direction;
    this.problems = problems;
  }

  Optional<TablePair> match(Share share) {
    if (local.primaryKey().isEmpty() || remote.primaryKey().isEmpty()) {
      return Optional.empty(); // Its own side reports that.
    }
    int earlierProblems = problems.size();
    Set<String> remoteColumns = new LinkedHashSet<>(remote.primaryKey());
    remoteColumns.addAll(remote.columnNames());
    List<Column> unmatched = new ArrayList<>(local.columns());
    for (Column there : remote.columns(List.copyOf(remoteColumns))) {
      List<Column> found =
          Names.matching(mapping.localNameOf(there.name()), local.columns(), Column::name);
      if (found.size() == 1 && unmatched.remove(found.getFirst())) {
        matchColumn(found.getFirst(), there);
      } else if (found.size() > 1) {
        problem(there, "could be any of the local " + names(found) + ". Rename them alike.");
      } else if (there.insertable()) {
        missingLocally.add(there);
      }
    }
    unmatched.stream().filter(Column::insertable).forEach(missingRemotely::add);
    checkMappedNames();
    checkKeys();
    return problems.size() > earlierProblems
        ? Optional.empty()
        : Optional.of(
            new TablePair(
                local.project(List.copyOf(localByRemote.values())),
                remote.project(List.copyOf(localByRemote.keySet())),
                direction,
                share,
                transforms));
  }

  private void matchColumn(Column here, Column there) {
    if (here.kind() == ValueKind.ROW_VERSION
        || there.kind() == ValueKind.ROW_VERSION
        || (!here.insertable() && !there.insertable())) {
      return;
    }
    localByRemote.put(there.name(), here.name());
    List<Map.Entry<String, TableMapping.Transform>> given =
        Names.matching(there.name(), mapping.transforms().entrySet(), Map.Entry::getKey);
    if (!given.isEmpty()) {
      transform(there, given.getFirst().getValue());
      return;
    }
    String types = "is " + here.type() + " locally and " + there.type() + " remotely";
    if (!Conversions.possible(here.kind(), there.kind())) {
      problem(there, types + ", which hold different things. Change one of the types.");
    } else if (remote.primaryKey().contains(there.name()) && coarsens(here.type(), there.type())) {
      problem(there, types + ", so distinct keys could become one. Give both the same precision.");
    }
  }

  private boolean coarsens(ColumnType here, ColumnType there) {
    return here.kind().hasFraction()
        && here.scale() != there.scale()
        && direction.allows(
            here.scale() > there.scale() ? SyncDirection.UPLOAD : SyncDirection.DOWNLOAD);
  }

  private void checkKeys() {
    Set<String> remoteKey = new HashSet<>();
    remote.primaryKey().forEach(column -> remoteKey.add(localByRemote.getOrDefault(column, "")));
    if (!remoteKey.equals(Set.copyOf(local.primaryKey()))) {
      problems.add(
          "Table %s has the primary key %s locally and %s remotely. Give both the same key."
              .formatted(local.name(), local.primaryKey(), remote.primaryKey()));
    }
  }

  private void transform(Column column, TableMapping.Transform transform) {
    transforms.put(localByRemote.size() - 1, transform);
    if (remote.primaryKey().contains(column.name())) {
      problem(column, "is part of the key, which cannot be transformed. Remove the transform.");
    } else if (direction == SyncDirection.BOTH && transform.inverse() == null) {
      problem(
          column, "syncs both ways, and its transform has one function. Give it one for each way.");
    }
  }

  private void checkMappedNames() {
    Stream.concat(mapping.localColumns().keySet().stream(), mapping.transforms().keySet().stream())
        .filter(name -> Names.matching(name, remote.columns(), Column::name).isEmpty())
        .forEach(name ->
            problems.add(
                "Column %s, which is mapped, is not among the synced columns of table %s. Mend the name."
                    .formatted(name, remote.name())));
  }

  List<Column> missingLocally() {
    return missingLocally;
  }

  List<Column> missingRemotely() {
    return missingRemotely;
  }

  private void problem(Column column, String text) {
    problems.add("Column " + column.name() + " of table " + local.name() + " " + text);
  }

  private static List<String> names(List<Column> columns) {
    return columns.stream().map(Column::name).toList();
  }
}
