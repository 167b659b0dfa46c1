package dev.tidemark.engine.internal.slice;

import dev.tidemark.engine.internal.hash.RowKey;
import dev.tidemark.engine.internal.store.RowVersion;
import dev.tidemark.engine.internal.store.TrackedTable;
import dev.tidemark.engine.internal.store.Trail;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * What has happened since a tick, as one snapshot has it.
 *
 * @param since the tick, or {@link #UNASKED} where only the present matters
 * @param overlays each table's versions that the connection cannot see yet
 */
public record Past(
    long since, Trail trail, Function<TrackedTable, Map<RowKey, RowVersion>> overlays) {
  public static final long UNASKED = Spans.NOW - 1;

  @Nullable RowVersion[] versions(Connection connection, TrackedTable table, List<RowKey> keys)
      throws SQLException {
    @Nullable RowVersion[] versions = table.versions().find(connection, keys);
    Map<RowKey, RowVersion> overlay = overlays.apply(table);
    for (int i = 0; i < versions.length; i++) {
      RowVersion newer = overlay.get(keys.get(i));
      versions[i] = newer == null ? versions[i] : newer;
    }
    return versions;
  }

  /** Returns the rows that have changed while they had one of the tags, and perhaps a few more. */
  Set<RowKey> changedWith(Connection connection, TrackedTable table, Set<Long> tags)
      throws SQLException {
    Set<RowKey> keys = new HashSet<>();
    if (since != UNASKED && !tags.isEmpty()) {
      keys.addAll(trail.keys(connection, table, tags, since));
      keys.addAll(overlays.apply(table).keySet());
    }
    return keys;
  }
}
