package dev.tidemark.engine;

import dev.tidemark.api.Side;
import dev.tidemark.api.protocol.Deadline;
import dev.tidemark.api.protocol.Replica;
import dev.tidemark.api.schema.TableSchema;
import dev.tidemark.engine.internal.plan.TablePair;

/** Keeps the local side in generated keys of its own, so that offline inserts do not collide. */
final class KeyRanges {
  private KeyRanges() {}

  static void topUp(Link link, Deadline deadline) {
    for (TablePair pair : link.plan().towards(Side.REMOTE)) {
      if (hasGeneratedKey(pair.local()) && hasGeneratedKey(pair.remote())) {
        Replica local = link.local().replica();
        long wanted = local.keysWanted(pair.local().name());
        if (wanted > 0) {
          link.remote()
              .replica()
              .reserveKeys(link.remote().scope(), pair.remote().name(), wanted, deadline)
              .ifPresent(range -> local.useKeys(pair.local().name(), range, deadline));
        }
      }
    }
  }

  private static boolean hasGeneratedKey(TableSchema table) {
    return table.primaryKey().size() == 1 && table.columns().getFirst().generation().isIdentity();
  }
}
