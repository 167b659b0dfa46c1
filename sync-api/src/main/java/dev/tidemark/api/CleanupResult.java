package dev.tidemark.api;

import java.util.List;

/**
 * What a cleanup did.
 *
 * @param purgedTombstones how many deleted rows were forgotten
 * @param outdatedMembers the members, retired ones aside, that have not read all that is now
 *     forgotten. Each recovers by itself on its next sync
 */
public record CleanupResult(long purgedTombstones, List<ReplicaId> outdatedMembers) {
  /** Copies the list. */
  public CleanupResult {
    outdatedMembers = List.copyOf(outdatedMembers);
  }
}
