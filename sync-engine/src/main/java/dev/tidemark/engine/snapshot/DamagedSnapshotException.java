package dev.tidemark.engine.snapshot;

import dev.tidemark.api.SyncException;

/** A file of a snapshot is missing, cut short or altered. */
public final class DamagedSnapshotException extends SyncException {
  private static final long serialVersionUID = 1;

  /** Creates the failure of a file, with what is wrong with it. */
  public DamagedSnapshotException(String file, String fault) {
    super(
        "The snapshot is damaged: its file %s %s. Copy it again, or rewrite it from the hub."
            .formatted(file, fault),
        null);
  }
}
