package dev.tidemark.engine.internal.store;

import dev.tidemark.api.ReplicaId;
import dev.tidemark.api.protocol.Version;
import dev.tidemark.engine.internal.hash.RowKey;
import dev.tidemark.engine.internal.slice.EarlierVersion;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * One entry of a version table.
 *
 * @param tick the local tick at which the row last changed here
 * @param cameFrom the peer that sent exactly this version, or null if it was made here
 * @param departures what its filtered columns held earlier, oldest first
 * @param earlier the versions that it still has for scopes that leave columns out, oldest first
 */
public record RowVersion(
    RowKey key,
    Version version,
    boolean deleted,
    long tick,
    @Nullable ReplicaId cameFrom,
    List<Departure> departures,
    List<EarlierVersion> earlier) {

  public RowVersion(
      RowKey key,
      Version version,
      boolean deleted,
      long tick,
      @Nullable ReplicaId cameFrom,
      List<Departure> departures) {
    this(key, version, deleted, tick, cameFrom, departures, List.of());
  }

  public RowVersion(
      RowKey key, Version version, boolean deleted, long tick, @Nullable ReplicaId cameFrom) {
    this(key, version, deleted, tick, cameFrom, List.of());
  }

  /** Returns the same row under a version made here. */
  public RowVersion restamped(Version next, long now) {
    return new RowVersion(key, next, deleted, now, null, departures);
  }

  /** Returns the entry as it was when one of these columns last changed. */
  public RowVersion seenThrough(Set<Integer> columns) {
    for (EarlierVersion each : earlier) {
      if (Collections.disjoint(each.changedSince(), columns)) {
        return new RowVersion(key, each.version(), false, each.tick(), each.cameFrom());
      }
    }
    return this;
  }

  /** Returns whether a peer, which has read up to a tick, has not had it. */
  public boolean isUnsentTo(ReplicaId peer, long lastRead) {
    return tick > lastRead && !peer.equals(cameFrom);
  }

  /** Tombstones lie past all live rows in the one index, so that each kind is a range of it. */
  public static final long FIRST_TOMBSTONE_SLOT = 1L << 62;

  public static long slot(long tick, boolean deleted) {
    return deleted ? FIRST_TOMBSTONE_SLOT + tick : tick;
  }

  public long slot() {
    return slot(tick, deleted);
  }
}
