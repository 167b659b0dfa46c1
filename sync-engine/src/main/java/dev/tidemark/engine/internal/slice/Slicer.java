package dev.tidemark.engine.internal.slice;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;
import static java.util.stream.Collectors.toSet;

import dev.tidemark.api.ReplicaId;
import dev.tidemark.api.Scope;
import dev.tidemark.api.schema.TableName;
import dev.tidemark.engine.dialect.Layout;
import dev.tidemark.engine.dialect.SqlTable;
import dev.tidemark.engine.internal.hash.RowKey;
import dev.tidemark.engine.internal.store.Departure;
import dev.tidemark.engine.internal.store.KnownSchema;
import dev.tidemark.engine.internal.store.Pager;
import dev.tidemark.engine.internal.store.RowVersion;
import dev.tidemark.engine.internal.store.TrackedTable;
import dev.tidemark.engine.internal.store.Trail;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Tells when rows have been in a member's slice. A row's departures say what its filtered columns
 * held at each tick, and it was in the slice while those met the filter, its parents were in, and
 * some row of each access table that referred to it was in. That errs towards having been in, so
 * that no row is left behind, and a {@link Proof} tells where it cannot have erred.
 */
public final class Slicer {
  static final int CHUNK = 4096;

  private final Connection connection;
  private final KnownSchema known;
  private final Map<TableName, TableSlice> slices;
  private final Scope scope;
  private final Past past;
  private final Map<TableName, RowFilter> filters = new HashMap<>();
  // The filter values that a search has just come across, until the row's standing is asked for.
  private final Map<TableName, Map<RowKey, @Nullable Object[]>> sighted = new HashMap<>();
  private final @Nullable ReplicaId uploader;

  public Slicer(Connection connection, KnownSchema known, Scope scope, Past past) {
    this(connection, known, scope, past, null);
  }

  /**
   * Judges a member's upload. The grants that it has given up itself still count: an access row's
   * delete arrives before the writes that were made while it stood.
   */
  public Slicer(
      Connection connection,
      KnownSchema known,
      Scope scope,
      Past past,
      @Nullable ReplicaId uploader) {
    this.uploader = uploader;
    this.connection = connection;
    this.known = known;
    this.slices = known.view(scope).slices();
    this.scope = scope;
    this.past = past;
  }

  TableSlice slice(TableName table) {
    return requireNonNull(slices.get(table));
  }

  TrackedTable table(TableName name) {
    return known.table(name);
  }

  RowFilter filter(TableName table) {
    return filters.computeIfAbsent(
        table, name -> new RowFilter(table(name), slice(name).filter(), scope));
  }

  /** Returns the standing of each key. */
  public Map<RowKey, Standing> standings(TableName name, Collection<RowKey> keys)
      throws SQLException {
    Map<RowKey, Standing> standings = new LinkedHashMap<>();
    List<RowKey> all = List.copyOf(keys);
    for (int from = 0; from < all.size(); from += CHUNK) {
      List<RowKey> chunk = all.subList(from, Math.min(all.size(), from + CHUNK));
      List<Standing> loaded = load(table(name), chunk);
      narrow(name, loaded);
      for (KnownSchema.Reference grant : slice(name).grants()) {
        narrowByGrants(grant, loaded);
      }
      for (int i = 0; i < chunk.size(); i++) {
        standings.put(chunk.get(i), loaded.get(i));
      }
    }
    return standings;
  }

  /**
   * Returns the positions of the filter values that a row may be written with. Grants are not
   * asked.
   */
  public BitSet admits(TableName name, List<@Nullable Object[]> values) throws SQLException {
    List<Standing> rows = new ArrayList<>();
    for (@Nullable Object[] each : values) {
      Standing row = new Standing(RowKey.of(each, false));
      row.states.add(new Standing.State(each, new Standing.Stay(0, Spans.NOW, 1), 0));
      rows.add(row);
    }
    narrow(name, rows);
    BitSet admitted = new BitSet();
    IntStream.range(0, rows.size()).forEach(i -> admitted.set(i, rows.get(i).isIn()));
    return admitted;
  }

  /** Returns whether filter values meet the table's own filter, whatever its parents. */
  public boolean meetsFilter(TableName name, @Nullable Object[] values) {
    return filter(name).accepts(values);
  }

  /** Returns the key of the row that filter values refer to, or null if they refer to none. */
  public @Nullable RowKey target(KnownSchema.Reference reference, @Nullable Object[] values) {
    List<String> columns = table(reference.child()).filterColumns();
    @Nullable Object[] key =
        reference.key().columns().stream().map(column -> values[columns.indexOf(column)]).toArray();
    TrackedTable parent = table(reference.key().parent());
    return parent.canHaveKey(key) ? parent.key(key) : null;
  }

  private List<Standing> load(TrackedTable table, List<RowKey> keys) throws SQLException {
    Map<RowKey, @Nullable Object[]> sightings = sightingsIn(table);
    List<RowKey> unseen = keys.stream().filter(key -> !sightings.containsKey(key)).toList();
    List<@Nullable Object @Nullable []> found =
        table.valuesOf(connection, table.filterColumns(), unseen);
    for (int i = 0; i < unseen.size(); i++) {
      @Nullable Object[] values = found.get(i);
      if (values != null) {
        sightings.put(unseen.get(i), values);
      }
    }
    @Nullable RowVersion[] versions = past.versions(connection, table, keys);
    List<Standing> standings = new ArrayList<>();
    for (int i = 0; i < keys.size(); i++) {
      Standing standing = new Standing(keys.get(i));
      @Nullable Object[] row = sightings.get(keys.get(i));
      standing.version = versions[i];
      // Under a loose collation, the row found may be another spelling of a key that is gone.
      standing.exists = row != null && (standing.version == null || !standing.version.deleted());
      long from = addDepartures(table, standing);
      if (row != null && standing.exists) {
        standing.states.add(
            new Standing.State(row, new Standing.Stay(from, Spans.NOW, 1), past.since()));
      }
      standings.add(standing);
    }
    keys.forEach(sightings::remove);
    return standings;
  }

  /** Returns the tick since which the row has been as it is. */
  private long addDepartures(TrackedTable table, Standing standing) {
    long from = past.since();
    if (standing.version == null || standing.version.departures().isEmpty()) {
      return from;
    }
    TreeMap<Long, List<Departure>> moves =
        standing.version.departures().stream()
            .collect(groupingBy(Departure::tick, TreeMap::new, toList()));
    for (Map.Entry<Long, List<Departure>> move : moves.tailMap(from, false).entrySet()) {
      Standing.Stay stay = new Standing.Stay(from, move.getKey(), move.getValue().size());
      for (Departure departure : move.getValue()) {
        Map<Integer, @Nullable Object> values = departure.values();
        if (values != null) {
          standing.states.add(
              new Standing.State(
                  table.filterColumnIds().stream().map(values::get).toArray(), stay, past.since()));
        }
      }
      from = stay.until();
      standing.lastMove = from;
    }
    return from;
  }

  private void narrow(TableName name, List<Standing> standings) throws SQLException {
    RowFilter filter = filter(name);
    standings.forEach(standing -> standing.states.removeIf(state -> !filter.accepts(state.values)));
    for (KnownSchema.Reference reference : slice(name).parents()) {
      Map<RowKey, Standing> parents =
          standings(reference.key().parent(), targets(reference, standings));
      for (Standing standing : standings) {
        for (Standing.State state : standing.states) {
          Standing parent = parents.get(target(reference, state.values));
          if (parent == null) {
            state.narrow(Spans.NEVER, Proof.NONE);
          } else {
            state.narrow(parent.spans(), parent.proof());
            standing.lastMove = Math.max(standing.lastMove, parent.lastMove);
          }
        }
        standing.states.removeIf(state -> state.spans.isEmpty());
      }
    }
  }

  /** Returns the rows that these refer to, or did while they were in the slice. */
  Set<RowKey> targets(KnownSchema.Reference reference, Collection<Standing> standings) {
    Set<RowKey> keys = new LinkedHashSet<>();
    for (Standing standing : standings) {
      standing.states.forEach(state -> keys.add(target(reference, state.values)));
    }
    keys.remove(null);
    return keys;
  }

  private void narrowByGrants(KnownSchema.Reference grant, List<Standing> standings)
      throws SQLException {
    List<RowKey> keys =
        standings.stream()
            .filter(standing -> !standing.states.isEmpty())
            .map(Standing::key)
            .toList();
    Set<RowKey> grants = children(grant, keys);
    grants.addAll(past.changedWith(connection, table(grant.child()), tags(grant, keys)));
    Map<RowKey, Spans> granted = new HashMap<>();
    Map<RowKey, Proof> proofs = new HashMap<>();
    Map<RowKey, Long> grantedSince = new HashMap<>();
    for (Standing access : standings(grant.child(), grants).values()) {
      boolean own =
          uploader != null && access.version != null && uploader.equals(access.version.cameFrom());
      for (Standing.State state : access.states) {
        RowKey target = target(grant, state.values);
        granted.merge(target, own ? Spans.of(0, Spans.NOW) : state.spans, Spans::or);
        proofs.merge(
            target,
            access.proof(each -> Objects.equals(target(grant, each.values), target)),
            Proof::or);
        if (state.spans.reachesNow()) {
          grantedSince.merge(target, access.lastMove, Math::min);
        }
      }
    }
    for (Standing standing : standings) {
      Spans spans = granted.getOrDefault(standing.key, Spans.NEVER);
      Proof proof = proofs.getOrDefault(standing.key, Proof.NONE);
      standing.states.forEach(state -> state.narrow(spans, proof));
      standing.states.removeIf(state -> state.spans.isEmpty());
      standing.lastMove =
          Math.max(standing.lastMove, grantedSince.getOrDefault(standing.key, Spans.NOW));
    }
  }

  /** Returns the keys of the rows that now refer to these. */
  Set<RowKey> children(KnownSchema.Reference reference, Collection<RowKey> parents)
      throws SQLException {
    return having(
        table(reference.child()),
        reference.key().columns(),
        parents.stream().map(RowKey::values).toList());
  }

  Set<RowKey> having(TrackedTable table, List<String> columns, List<@Nullable Object[]> values)
      throws SQLException {
    SqlTable rows = table.keyAnd(table.filterColumns());
    Layout filtered = rows.layout(table.filterColumns());
    Set<RowKey> keys = new LinkedHashSet<>();
    for (int from = 0; from < values.size(); from += CHUNK) {
      rows.match(
          connection,
          columns,
          values.subList(from, Math.min(values.size(), from + CHUNK)),
          false,
          (probe, row) -> keys.add(sight(table, rows.key().pick(row), filtered.pick(row))));
    }
    return keys;
  }

  /** Returns the keys of the rows that meet the table's own filter, by reading them all. */
  Set<RowKey> meetingFilter(TableName name) throws SQLException {
    TrackedTable table = table(name);
    SqlTable rows = table.keyAnd(table.filterColumns());
    Layout filtered = rows.layout(table.filterColumns());
    Set<RowKey> keys = new LinkedHashSet<>();
    for (Pager pager = Pager.byKey(rows); !pager.isDone(); ) {
      for (@Nullable Object[] row : pager.next(connection, CHUNK)) {
        @Nullable Object[] values = filtered.pick(row);
        if (meetsFilter(name, values)) {
          keys.add(sight(table, rows.key().pick(row), values));
        }
      }
    }
    return keys;
  }

  private RowKey sight(TrackedTable table, @Nullable Object[] key, @Nullable Object[] values) {
    RowKey rowKey = table.key(key);
    sightingsIn(table).put(rowKey, values);
    return rowKey;
  }

  private Map<RowKey, @Nullable Object[]> sightingsIn(TrackedTable table) {
    return sighted.computeIfAbsent(table.name(), _ -> new HashMap<>());
  }

  /** Returns the tags of the changes to rows that refer, or did refer, to these. */
  Set<Long> tags(KnownSchema.Reference reference, Collection<RowKey> parents) {
    TrackedTable child = table(reference.child());
    String column = reference.key().columns().getFirst();
    return parents.stream()
        .map(key -> Trail.tag(child, column, requireNonNull(key.values()[0])))
        .collect(toSet());
  }
}
