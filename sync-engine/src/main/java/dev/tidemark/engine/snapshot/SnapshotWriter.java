package dev.tidemark.engine.snapshot;

import dev.tidemark.api.Cancellation;
import dev.tidemark.api.InvalidSettingException;
import dev.tidemark.api.Scope;
import dev.tidemark.api.SyncBusyException;
import dev.tidemark.api.SyncCancelledException;
import dev.tidemark.api.SyncProvider;
import dev.tidemark.engine.internal.snapshot.FolderLock;
import dev.tidemark.engine.internal.snapshot.Recording;
import dev.tidemark.engine.internal.snapshot.SnapshotFolder;
import java.io.IOException;
import java.nio.file.Path;

/**
 * Writes one committed state of a scope to a folder. Immutable and thread-safe.
 *
 * <pre>{@code
 * SnapshotWriter.of(hub, field.withParameter("rep", 7)).writeTo(Path.of("snapshots/rep-7"));
 * }</pre>
 */
public final class SnapshotWriter {
  private static final int MAX_FILE_BYTES = 16 << 20;

  private final SyncProvider hub;
  private final Scope scope;
  private final int fileBytes;
  private final Cancellation cancellation;

  private SnapshotWriter(SyncProvider hub, Scope scope, int fileBytes, Cancellation cancellation) {
    this.hub = hub;
    this.scope = scope;
    this.fileBytes = fileBytes;
    this.cancellation = cancellation;
  }

  /** Returns a writer of what a member with this scope would download. */
  public static SnapshotWriter of(SyncProvider hub, Scope scope) {
    return new SnapshotWriter(hub, scope, 1 << 20, new Cancellation());
  }

  /** Puts about this many bytes of rows into each file, before compression. Default 1 MiB. */
  public SnapshotWriter withFileBytes(int bytes) {
    InvalidSettingException.check(
        bytes > 0 && bytes <= MAX_FILE_BYTES,
        "A file size must be between 1 byte and 16 MiB, not " + bytes + ".");
    return new SnapshotWriter(hub, scope, bytes, cancellation);
  }

  /** Lets another thread stop the writing, which leaves the folder's snapshot as it was. */
  public SnapshotWriter withCancellation(Cancellation cancellation) {
    return new SnapshotWriter(hub, scope, fileBytes, cancellation);
  }

  /**
   * Writes the snapshot, or adds what has changed to the one that is there. Readers see the old one
   * or the new. The hub is provisioned if it needs to be.
   *
   * @throws SyncBusyException if another writer is at work in the folder
   * @throws InvalidSettingException if the folder holds another scope's or parameter's snapshot
   */
  public SnapshotResult writeTo(Path folder) {
    return write(folder, false);
  }

  /** Replaces whatever snapshot the folder holds, reading all rows and mending damaged files. */
  public SnapshotResult rewrite(Path folder) {
    return write(folder, true);
  }

  private SnapshotResult write(Path path, boolean afresh) {
    SnapshotFolder folder = new SnapshotFolder(path);
    try (var _ = FolderLock.acquire(path)) {
      return new Recording(hub, scope, folder, fileBytes, this::checkCancelled).run(afresh);
    } catch (IOException e) {
      checkCancelled();
      throw folder.failure(e);
    }
  }

  private void checkCancelled() {
    if (cancellation.isCancelled() || Thread.currentThread().isInterrupted()) {
      throw new SyncCancelledException("Writing the snapshot was cancelled.");
    }
  }
}
