package dev.tidemark.engine.group;

import dev.tidemark.api.SyncResult;
import java.util.List;
import java.util.Optional;

/**
 * What a group's run did for one member.
 *
 * @param name the member's name
 * @param syncs its finished syncs with its hub, in order; none if there was nothing to do
 * @param failure why it was left out of the rest of the run
 */
public record MemberResult(
    String name, List<SyncResult> syncs, Optional<RuntimeException> failure) {

  /** Copies the list. */
  public MemberResult {
    syncs = List.copyOf(syncs);
  }

  /** Returns the number of rows written at its hub. */
  public long uploadedRows() {
    return syncs.stream().mapToLong(SyncResult::uploadedRows).sum();
  }

  /** Returns the number of rows written at the member. */
  public long downloadedRows() {
    return syncs.stream().mapToLong(SyncResult::downloadedRows).sum();
  }

  /** Returns the number of conflicts settled. */
  public long conflictCount() {
    return syncs.stream().mapToLong(SyncResult::conflictCount).sum();
  }

  /** Returns the number of rows parked at the member or its hub, after its last sync. */
  public long parkedRows() {
    return syncs.isEmpty() ? 0 : syncs.getLast().parkedRows();
  }

  @Override
  public String toString() {
    return failure
        .map(cause -> name + ": failed with " + cause.getClass().getSimpleName())
        .orElse(
            "%s: %d uploaded, %d downloaded, %d conflicts, %d parked"
                .formatted(name, uploadedRows(), downloadedRows(), conflictCount(), parkedRows()));
  }
}
