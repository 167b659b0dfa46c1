package dev.tidemark.testkit.simulator.slices;

import dev.tidemark.api.ReplicaId;
import dev.tidemark.testkit.TestDatabase;
import java.util.Optional;
import java.util.Set;

/** A copy of a site's database, with the identity and the parameters that it had then. */
record Backup(TestDatabase copy, Optional<ReplicaId> identity, Set<Integer> recentReps)
    implements AutoCloseable {

  static Backup of(Site site) {
    return new Backup(site.database.copy(), identityOf(site), Set.copyOf(site.recentReps));
  }

  /** The host announces it only where the manual asks for that. */
  void restore(Site site) {
    boolean isNoticed = identity.equals(identityOf(site));
    site.database.restore(copy);
    site.recentReps.addAll(recentReps);
    if (!isNoticed) {
      site.database.provider().afterRestore();
    }
  }

  private static Optional<ReplicaId> identityOf(Site site) {
    return site.database.provider().replica().identity();
  }

  @Override
  public void close() {
    copy.close();
  }
}
