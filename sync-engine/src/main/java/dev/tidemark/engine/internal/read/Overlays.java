package dev.tidemark.engine.internal.read;

import dev.tidemark.engine.dialect.Transactions;
import dev.tidemark.engine.internal.hash.RowKey;
import dev.tidemark.engine.internal.store.RowVersion;
import dev.tidemark.engine.internal.store.Sealer;
import dev.tidemark.engine.internal.store.TrackedTable;
import dev.tidemark.engine.internal.store.Transaction;
import dev.tidemark.engine.internal.store.WriteBehind;
import dev.tidemark.engine.value.Values;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The versions that a seal has made, and that the snapshot opened before it cannot see. */
final class Overlays {
  private static final int VERSION_BYTES = 350;
  private static final long LEAST_BYTES = 8 << 20;
  private static final int SHARES_OF_HEAP = 32;

  private final Map<Integer, Map<RowKey, RowVersion>> versions = new HashMap<>();
  private final Map<Integer, Long> storedTicks = new HashMap<>();
  private long bytesLeft;

  /** Keeps versions while they take no more than so many bytes. */
  Overlays(long bytes) {
    this.bytesLeft = bytes;
  }

  /**
   * A filter has to judge each version here, while the trail finds a member's own among the rest.
   */
  static long budgetFor(List<TrackedTable> tables) {
    return tables.stream().allMatch(table -> table.filterColumns().isEmpty())
        ? Math.max(LEAST_BYTES, Runtime.getRuntime().maxMemory() / SHARES_OF_HEAP)
        : LEAST_BYTES;
  }

  boolean areWhole() {
    return bytesLeft >= 0;
  }

  Map<RowKey, RowVersion> of(TrackedTable table) {
    return versions.getOrDefault(table.id(), Map.of());
  }

  /** Returns the last tick that the snapshot's version table can show. */
  long storedTick(TrackedTable table, long ifNotSealed) {
    return storedTicks.getOrDefault(table.id(), ifNotSealed);
  }

  /** Returns what keeps the versions of a table's seal, while its writes run behind. */
  Sealer.Outlet outlet(TrackedTable table, Connection snapshot, WriteBehind writes) {
    Map<RowKey, RowVersion> overlay = new LinkedHashMap<>();
    versions.put(table.id(), overlay);
    storedTicks.put(table.id(), writes.tx().ledger().of(table).changedTick);
    return new Sealer.Outlet() {
      @Override
      public void sealed(RowVersion version) {
        bytesLeft -= VERSION_BYTES + Values.sizeOf(version.key().values());
        if (areWhole()) {
          overlay.put(version.key(), version);
        }
      }

      @Override
      public @Nullable RowVersion[] held(Transaction tx, TrackedTable sealed, List<RowKey> keys)
          throws SQLException {
        if (!writes.isBehind() || !areWhole()) {
          writes.await();
          return Sealer.Outlet.super.held(tx, sealed, keys);
        }
        @Nullable RowVersion[] held = sealed.versions().find(snapshot, keys);
        for (int i = 0; i < held.length; i++) {
          held[i] = overlay.getOrDefault(keys.get(i), held[i]);
        }
        return held;
      }

      @Override
      public void write(int rows, Transactions.Writes write) throws SQLException {
        writes.write(rows, write);
      }
    };
  }
}
