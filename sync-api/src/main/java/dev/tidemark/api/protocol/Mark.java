package dev.tidemark.api.protocol;

import dev.tidemark.api.ReplicaId;

/**
 * A point in one replica's history. A restored or copied database reaches the same ticks again, but
 * with other stamps.
 *
 * @param replica the replica
 * @param tick one of its ticks
 * @param stamp the random number that it drew with that tick, or 0 if that is not known
 * @param signature by which an endpoint tells the marks that it gave out from made-up ones, or 0
 */
public record Mark(ReplicaId replica, long tick, long stamp, long signature) {
  /** Creates a mark without a signature. */
  public Mark(ReplicaId replica, long tick, long stamp) {
    this(replica, tick, stamp, 0);
  }
}
