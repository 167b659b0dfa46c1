package dev.tidemark.engine.internal.plan;

import static java.util.Objects.requireNonNull;

import dev.tidemark.api.ColumnRules;
import dev.tidemark.api.Scope;
import dev.tidemark.api.ScopeTable;
import dev.tidemark.api.Side;
import dev.tidemark.api.SyncDirection;
import dev.tidemark.api.protocol.ScopeSchema;
import dev.tidemark.api.protocol.Share;
import dev.tidemark.api.schema.Names;
import dev.tidemark.api.schema.TableName;
import dev.tidemark.api.schema.TableSchema;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Pairs the tables that a scope finds on two sides. */
final class Planner {
  private final Scope scope;
  private final SyncDirection direction;
  private final ScopeSchema local;
  private final ScopeSchema remote;
  private final Map<TableName, TableSchema> unpairedLocal = new LinkedHashMap<>();
  private final Map<TableName, TableSchema> unpairedRemote = new LinkedHashMap<>();
  private final List<TablePair> pairs = new ArrayList<>();
  private final List<String> problems = new ArrayList<>();
  private final Gaps gaps;
  private final TableTranslator toLocal;
  private final TableTranslator toRemote;

  Planner(
      Scope scope,
      SyncDirection direction,
      boolean addsColumns,
      ScopeSchema local,
      ScopeSchema remote) {
    this.scope = scope;
    this.direction = direction;
    this.local = local;
    this.remote = remote;
    this.gaps = new Gaps(local, remote, addsColumns, problems);
    this.toLocal = new TableTranslator(remote, local);
    this.toRemote = new TableTranslator(local, remote);
  }

  SyncPlan plan() {
    problems.addAll(local.problems());
    problems.addAll(remote.problems());
    local.tables().forEach(table -> unpairedLocal.put(table.name(), table));
    remote.tables().forEach(table -> unpairedRemote.put(table.name(), table));
    scope.tables().forEach(this::pairListed);
    pairTheRest();
    return new SyncPlan(
        pairs,
        Map.of(Side.LOCAL, toLocal.missing(), Side.REMOTE, toRemote.missing()),
        gaps.leftOut(),
        problems);
  }

  private void pairListed(ScopeTable listed) {
    TableName localName = local.listed().get(listed.mapping().localName());
    TableName remoteName = remote.listed().get(listed.name());
    if (localName == null && remoteName == null) {
      if (!gaps.wasDropped(listed)
          && problems.stream().noneMatch(problem -> problem.contains(listed.name()))) {
        problems.add(
            "Table " + listed.name() + " exists on neither side. Create it, or mend the name.");
      }
      return;
    }
    if ((localName != null && remoteName != null) || !gaps.wasDropped(listed)) {
      checkColumnNames(listed, localName, remoteName);
    }
    TableSchema here = unpairedLocal.remove(localName);
    TableSchema there = unpairedRemote.remove(remoteName);
    if (here == null && there == null) {
      problems.add("Table " + listed.name() + " is in the scope twice. Name it once.");
    } else if (!pair(here, there, listed)) {
      problems.add(
          "Table "
              + listed.name()
              + " is missing at the "
              + (here == null ? "local" : "remote")
              + " side, which may not receive it. Create it there, or let it sync that way.");
    }
  }

  /** A misspelt name would let a column travel that it was meant to hold back, or the reverse. */
  private void checkColumnNames(
      ScopeTable listed, @Nullable TableName here, @Nullable TableName there) {
    ColumnRules rules = listed.columns();
    Stream.concat(Stream.of(rules.excluded(), rules.only()), rules.groups().stream())
        .flatMap(List::stream)
        .distinct()
        .filter(name ->
            lacks(local, here, listed.mapping().localNameOf(name)) && lacks(remote, there, name))
        .forEach(name ->
            problems.add(
                "Column %s, which the scope names, is in table %s on neither side. Mend the name."
                    .formatted(name, listed.name())));
  }

  private static boolean lacks(ScopeSchema side, @Nullable TableName table, String excluded) {
    return table == null
        || side.unknownExclusions().getOrDefault(table, List.of()).contains(excluded);
  }

  private void pairTheRest() {
    for (TableName name : List.copyOf(unpairedLocal.keySet())) {
      if (unpairedRemote.containsKey(name)) {
        pair(unpairedLocal.remove(name), unpairedRemote.remove(name), null);
      }
    }
    Map<String, List<TableSchema>> heres = byAnyCase(unpairedLocal);
    Map<String, List<TableSchema>> theres = byAnyCase(unpairedRemote);
    Set<String> names = new LinkedHashSet<>(heres.keySet());
    names.addAll(theres.keySet());
    for (String name : names) {
      List<TableSchema> here = heres.getOrDefault(name, List.of());
      List<TableSchema> there = theres.getOrDefault(name, List.of());
      if (here.isEmpty() || there.isEmpty()) {
        here.forEach(table -> pair(table, null, null));
        there.forEach(table -> pair(null, table, null));
      } else if (here.size() + there.size() == 2) {
        pair(here.getFirst(), there.getFirst(), null);
      } else {
        problems.add(
            "Local tables %s and remote tables %s differ only in letter case. Rename them alike."
                .formatted(
                    here.stream().map(TableSchema::name).toList(),
                    there.stream().map(TableSchema::name).toList()));
      }
    }
  }

  private static Map<String, List<TableSchema>> byAnyCase(Map<TableName, TableSchema> tables) {
    return tables.values().stream()
        .collect(
            Collectors.groupingBy(
                table -> Names.inAnyCase(table.name().toString()),
                LinkedHashMap::new,
                Collectors.toList()));
  }

  /** Returns false if the table should move, but exists only where it would arrive. */
  private boolean pair(
      @Nullable TableSchema here, @Nullable TableSchema there, @Nullable ScopeTable listed) {
    SyncDirection own = listed == null ? SyncDirection.BOTH : listed.direction();
    SyncDirection way = own == SyncDirection.BOTH ? direction : own;
    boolean moves = direction.allows(way);
    Renaming down = Renaming.toLocal(listed);
    Renaming up = Renaming.toRemote(listed);
    if (here != null && there != null) {
      toLocal.exists(there, here, down);
      toRemote.exists(here, there, up);
      if (moves) {
        Share share = remote.shares().getOrDefault(there.name(), Share.WHOLE);
        ColumnMatcher matcher = new ColumnMatcher(here, there, way, listed, problems);
        Optional<TablePair> pair = matcher.match(share);
        Gaps.Lack localLack =
            new Gaps.Lack(Side.LOCAL, here, there, matcher.missingLocally(), down);
        Gaps.Lack remoteLack =
            new Gaps.Lack(Side.REMOTE, there, here, matcher.missingRemotely(), up);
        gaps.refuseRenames(localLack, remoteLack);
        gaps.columnsToAdd(localLack, way).forEach(column -> toLocal.add(there, column));
        // A child may have columns of its own, which the remote side has left out.
        if (share == Share.WHOLE) {
          gaps.columnsToAdd(remoteLack, way).forEach(column -> toRemote.add(here, column));
        }
        boolean narrower = share == Share.WHOLE && !matcher.missingLocally().isEmpty();
        pair.map(found -> narrower ? found.sharing(Share.FEWER_COLUMNS) : found)
            .ifPresent(pairs::add);
      }
    } else if (moves
        && gaps.leavesOutTable(
            here == null ? Side.LOCAL : Side.REMOTE,
            requireNonNull(here == null ? there : here).name(),
            listed)) {
      return true;
    } else if (moves && there != null && direction.allows(SyncDirection.DOWNLOAD)) {
      toLocal.create(there, down);
      checkMapping(toLocal.withoutForeignKeys(there), there, way, listed);
    } else if (moves && here != null && direction.allows(SyncDirection.UPLOAD)) {
      toRemote.create(here, up);
      checkMapping(here, toRemote.withoutForeignKeys(here), way, listed);
    } else {
      return !moves;
    }
    return true;
  }

  /** Finds the faults of a mapping before a table is created by it. */
  private void checkMapping(
      TableSchema here, TableSchema there, SyncDirection way, @Nullable ScopeTable listed) {
    if (listed != null
        && !(listed.mapping().localColumns().isEmpty()
            && listed.mapping().transforms().isEmpty())) {
      new ColumnMatcher(here, there, way, listed, problems).match(Share.WHOLE);
    }
  }
}
