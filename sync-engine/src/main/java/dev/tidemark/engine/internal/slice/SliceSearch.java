package dev.tidemark.engine.internal.slice;

import static java.util.stream.Collectors.toSet;

import dev.tidemark.api.ReplicaId;
import dev.tidemark.api.Scope;
import dev.tidemark.api.schema.TableName;
import dev.tidemark.engine.internal.hash.RowKey;
import dev.tidemark.engine.internal.store.KnownSchema;
import dev.tidemark.engine.internal.store.Pager;
import dev.tidemark.engine.internal.store.RowVersion;
import dev.tidemark.engine.internal.store.TrackedTable;
import dev.tidemark.engine.internal.store.Trail;
import dev.tidemark.engine.internal.store.VersionTable;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Finds the rows of a slice, and those that may have changed, entered or left it. */
public final class SliceSearch {
  // Up to this many changes are all looked at. Past it, the member's own are found by their tags.
  private static final int FEW_CHANGES = 128;

  private final Connection connection;
  private final Past past;
  private final Slicer slicer;
  private final Map<TableName, Set<RowKey>> possibleMembers = new HashMap<>();
  private final Map<TableName, Collection<Standing>> members = new HashMap<>();
  private final Map<TableName, Collection<Standing>> touched = new HashMap<>();

  public SliceSearch(Connection connection, KnownSchema known, Scope scope, Past past) {
    this.connection = connection;
    this.past = past;
    this.slicer = new Slicer(connection, known, scope, past);
  }

  /** Returns the rows that are in the slice now. */
  public Collection<Standing> members(TableName name) throws SQLException {
    Collection<Standing> found = members.get(name);
    if (found == null) {
      found = keep(name, possibleMembers(name), Standing::isIn);
      members.put(name, found);
    }
    return found;
  }

  private Set<RowKey> possibleMembers(TableName name) throws SQLException {
    Set<RowKey> found = possibleMembers.get(name);
    if (found == null) {
      found = findPossibleMembers(name);
      possibleMembers.put(name, found);
    }
    return found;
  }

  private Set<RowKey> findPossibleMembers(TableName name) throws SQLException {
    TableSlice slice = slicer.slice(name);
    TrackedTable table = slicer.table(name);
    Optional<RowFilter.Anchor> anchor = slicer.filter(name).anchor();
    if (!slice.parents().isEmpty()) {
      KnownSchema.Reference parent = slice.parents().getFirst();
      return slicer.children(parent, keys(members(parent.key().parent())));
    } else if (!slice.grants().isEmpty()) {
      return slicer.targets(slice.grants().getFirst(), members(slice.grants().getFirst().child()));
    } else if (anchor.isPresent()) {
      List<@Nullable Object[]> values =
          anchor.get().values().stream()
              .<@Nullable Object[]>map(value -> new Object[] {value})
              .toList();
      return slicer.having(table, List.of(anchor.get().column()), values);
    }
    return slicer.meetingFilter(name);
  }

  /** Returns the rows that may have been in the slice, and have changed or may have moved. */
  public Collection<Standing> touched(TableName name) throws SQLException {
    Collection<Standing> found = touched.get(name);
    if (found == null) {
      Set<RowKey> keys = changed(name);
      for (KnownSchema.Reference parent : slicer.slice(name).parents()) {
        keys.addAll(slicer.children(parent, keys(moved(parent.key().parent()))));
      }
      for (KnownSchema.Reference grant : slicer.slice(name).grants()) {
        keys.addAll(slicer.targets(grant, moved(grant.child())));
      }
      found = keep(name, keys, Standing::mayHaveBeenIn);
      touched.put(name, found);
    }
    return found;
  }

  /** Returns the rows that a member has shown to hold, perhaps against its filter. */
  public Collection<Standing> noticed(TableName name, ReplicaId member) throws SQLException {
    TrackedTable table = slicer.table(name);
    Set<Long> tag = Set.of(Trail.noticeTag(table, member));
    return standings(name, past.trail().keys(connection, table, tag, past.since()));
  }

  public Collection<Standing> standings(TableName name, Set<RowKey> keys) throws SQLException {
    return slicer.standings(name, keys).values();
  }

  private List<Standing> moved(TableName name) throws SQLException {
    return touched(name).stream().filter(standing -> standing.lastMove() > past.since()).toList();
  }

  private Set<RowKey> changed(TableName name) throws SQLException {
    TableSlice slice = slicer.slice(name);
    TrackedTable table = slicer.table(name);
    Set<RowKey> keys = new HashSet<>(past.overlays().apply(table).keySet());
    Optional<RowFilter.Anchor> anchor = slicer.filter(name).anchor();
    boolean dependent = !slice.parents().isEmpty() || !slice.grants().isEmpty();
    if (anchor.isPresent() && !dependent) {
      Set<Long> tags =
          anchor.get().values().stream()
              .map(value -> Trail.tag(table, anchor.get().column(), value))
              .collect(toSet());
      keys.addAll(past.changedWith(connection, table, tags));
    } else if (addAllChanged(table, keys, dependent)) {
      return keys;
    } else if (slice.parents().isEmpty()) {
      keys.addAll(possibleMembers(name));
    } else {
      KnownSchema.Reference parent = slice.parents().getFirst();
      // A few parents too many cost less than asking each whether it is in.
      Set<RowKey> parents = new HashSet<>(possibleMembers(parent.key().parent()));
      parents.addAll(keys(moved(parent.key().parent())));
      keys.addAll(past.changedWith(connection, table, slicer.tags(parent, parents)));
    }
    return keys;
  }

  /**
   * Adds every row that has changed. Returns false, and adds none, if it may give up and they are
   * many.
   */
  private boolean addAllChanged(TrackedTable table, Set<RowKey> keys, boolean mayGiveUp)
      throws SQLException {
    List<RowKey> changed = new ArrayList<>();
    for (boolean deleted : List.of(false, true)) {
      Pager pager =
          table
              .versions()
              .bySlot(
                  List.of(RowVersion.slot(past.since(), deleted)),
                  RowVersion.slot(RowVersion.FIRST_TOMBSTONE_SLOT - 1, deleted));
      while (!pager.isDone()) {
        List<@Nullable Object[]> page =
            pager.next(connection, mayGiveUp ? FEW_CHANGES : Slicer.CHUNK);
        if (mayGiveUp && page.size() == FEW_CHANGES) {
          return false;
        }
        page.forEach(row -> changed.add(VersionTable.decode(row).key()));
      }
    }
    keys.addAll(changed);
    return true;
  }

  private Collection<Standing> keep(TableName name, Set<RowKey> keys, Predicate<Standing> wanted)
      throws SQLException {
    List<RowKey> sorted = keys.stream().sorted().toList();
    List<Standing> kept = new ArrayList<>();
    for (int from = 0; from < sorted.size(); from += Slicer.CHUNK) {
      List<RowKey> chunk = sorted.subList(from, Math.min(sorted.size(), from + Slicer.CHUNK));
      slicer.standings(name, chunk).values().stream().filter(wanted).forEach(kept::add);
    }
    return kept;
  }

  private static Set<RowKey> keys(Collection<Standing> standings) {
    return standings.stream()
        .map(Standing::key)
        .collect(Collectors.toCollection(LinkedHashSet::new));
  }
}
