package dev.tidemark.engine.internal.admin;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.tidemark.api.ReplicaId;
import dev.tidemark.api.StoreException;
import dev.tidemark.engine.internal.store.Database;
import dev.tidemark.engine.internal.store.Peer;
import dev.tidemark.engine.internal.store.Peers;
import java.util.List;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Notes when members sync, also if they find nothing to do. At most once a minute for each. */
public final class Visits {
  private static final long PRECISION_MILLIS = 60_000;
  private static final Logger LOG = LoggerFactory.getLogger("dev.tidemark.apply");

  private final Database database;
  private final Cache<ReplicaId, Long> noted =
      Caffeine.newBuilder().maximumSize(100_000).executor(Runnable::run).build();

  public Visits(Database database) {
    this.database = database;
  }

  public void note(ReplicaId member) {
    long now = database.clock().millis();
    Long last = noted.getIfPresent(member);
    if (last != null && Math.abs(now - last) < PRECISION_MILLIS) {
      return;
    }
    noted.put(member, now);
    Peer reader =
        database.peek(
            "read the sync state",
            connection -> database.ledgers().peers().read(connection, Peers.Role.READER, member));
    if (reader.isKnown()
        && (reader.retired || Math.abs(now - reader.lastSyncedAt) >= PRECISION_MILLIS)) {
      try {
        Readers.acknowledge(database, member, List.of(), 0);
      } catch (StoreException e) {
        LOG.debug("The time of an idle sync was not noted"); // As in a database that is read-only.
      }
    }
  }
}
