package dev.tidemark.engine.internal.read;

import dev.tidemark.api.ReplicaId;
import dev.tidemark.api.protocol.Change;
import dev.tidemark.api.protocol.Dot;
import dev.tidemark.api.protocol.Mark;
import dev.tidemark.api.protocol.ValueNeededException;
import dev.tidemark.api.protocol.Version;
import dev.tidemark.api.schema.TableName;
import dev.tidemark.engine.internal.hash.RowKey;
import dev.tidemark.engine.internal.slice.EarlierVersion;
import dev.tidemark.engine.internal.slice.SliceSearch;
import dev.tidemark.engine.internal.slice.Standing;
import dev.tidemark.engine.internal.store.ParkedEntry;
import dev.tidemark.engine.internal.store.RowVersion;
import java.sql.SQLException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What a member with a filter is to be sent of one table, and what it is to let go of. */
final class SliceNews {
  final Deque<Standing> rows = new ArrayDeque<>();
  final Deque<Change> removals = new ArrayDeque<>();
  private final SourceTable table;
  private final ReplicaId member;
  private final long cursor;
  private final Set<Integer> columns;
  private final List<RowKey> evictions = new ArrayList<>();

  SliceNews(SourceTable table, SliceSearch search, ReplicaId member) throws SQLException {
    this.table = table;
    this.member = member;
    this.cursor = table.request.cursor();
    this.columns = EarlierVersion.columnsBehind(table.tracked, table.request.selection().columns());
    TableName name = table.tracked.name();
    List<List<Object>> held = table.request.heldKeys();
    if (table.wantsEveryRow()) {
      rows.addAll(search.members(name));
    } else if (held != null) {
      compare(search, name, held);
    } else {
      Map<RowKey, Standing> noticed = new LinkedHashMap<>();
      search.noticed(name, member).forEach(standing -> noticed.put(standing.key(), standing));
      search.touched(name).stream()
          .filter(standing -> !noticed.containsKey(standing.key()))
          .forEach(standing -> follow(standing, standing.wasCertainlyIn()));
      noticed.values().forEach(standing -> follow(standing, true));
    }
    evict();
  }

  private void compare(SliceSearch search, TableName name, List<List<Object>> held)
      throws SQLException {
    Set<RowKey> unwanted = new LinkedHashSet<>();
    held.forEach(key -> unwanted.add(table.keyOf(key)));
    for (Standing standing : search.members(name)) {
      if (!unwanted.remove(standing.key()) || hasChanged(standing)) {
        rows.add(standing);
      }
    }
    search.standings(name, unwanted).forEach(this::remove);
  }

  private void follow(Standing standing, boolean mayKnowKey) {
    RowVersion version = standing.version();
    boolean own = version != null && member.equals(version.cameFrom());
    if (standing.isIn()) {
      long heldSince = version != null && own ? Math.max(cursor, version.tick()) : cursor;
      if (hasChanged(standing) || standing.lastMove() > heldSince) {
        rows.add(standing);
      }
    } else if (version == null || !version.deleted() || !own) {
      if (!mayKnowKey) {
        throw new ValueNeededException(
            "Only the member can tell which rows of table " + table.tracked.name() + " it holds.");
      }
      remove(standing);
    }
  }

  // A delete goes as what it is, so that it meets the member's new children as a conflict. It goes
  // only once: a member that holds the row after that has been refused it.
  private void remove(Standing standing) {
    RowVersion version = standing.version();
    if (version != null && standing.wasDeletedAfter(cursor)) {
      removals.add(table.tombstone(version));
    } else {
      evictions.add(standing.key());
    }
  }

  private boolean hasChanged(Standing standing) {
    RowVersion version = standing.version();
    return version != null
        && version.isUnsentTo(member, cursor)
        && version.seenThrough(columns).isUnsentTo(member, cursor);
  }

  // A row that is parked here is still the member's own, and has not been refused.
  private void evict() throws SQLException {
    Mark now = table.snapshot.ledger().mark();
    Version evicted = Version.evicted(new Dot(now.replica(), now.tick()));
    @Nullable ParkedEntry[] parked =
        table
            .snapshot
            .parking()
            .find(table.snapshot.connection(), table.ledger(), table.tracked, evictions, member);
    for (int i = 0; i < parked.length; i++) {
      ParkedEntry entry = parked[i];
      if (entry == null || entry.state() == ParkedEntry.State.DISCARDED) {
        removals.add(table.tombstone(new RowVersion(evictions.get(i), evicted, true, 0, null)));
      }
    }
  }
}
