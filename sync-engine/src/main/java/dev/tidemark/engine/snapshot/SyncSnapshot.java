package dev.tidemark.engine.snapshot;

import dev.tidemark.api.ApplyMode;
import dev.tidemark.api.Scope;
import dev.tidemark.api.ScopeException;
import dev.tidemark.api.SyncDirection;
import dev.tidemark.api.SyncProvider;
import dev.tidemark.api.SyncResult;
import dev.tidemark.api.protocol.Deadline;
import dev.tidemark.engine.SyncOrchestrator;
import dev.tidemark.engine.internal.snapshot.Downloads;
import dev.tidemark.engine.internal.snapshot.Fill;
import dev.tidemark.engine.internal.snapshot.Manifest;
import dev.tidemark.engine.internal.snapshot.ReadOnlyProvider;
import dev.tidemark.engine.internal.snapshot.Readiness;
import dev.tidemark.engine.internal.snapshot.SnapshotFiles;
import dev.tidemark.engine.internal.snapshot.SnapshotFolder;
import dev.tidemark.engine.internal.snapshot.SnapshotReplica;
import java.nio.file.Path;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Fills replicas from what a {@link SnapshotWriter} wrote, without touching the hub. Thread-safe:
 * any number of replicas may be filled at once.
 *
 * <pre>{@code
 * try (SyncSnapshot snapshot = SyncSnapshot.in(folder)) {
 *   snapshot.fill(laptop, scope);
 * }
 * SyncOrchestrator.between(laptop, hub).synchronize(scope);   // only what has changed since
 * }</pre>
 */
public final class SyncSnapshot implements AutoCloseable {
  private final SnapshotFiles files;
  private final @Nullable Downloads downloads;

  private SyncSnapshot(SnapshotSource source, @Nullable Downloads downloads) {
    this.files = new SnapshotFiles(source, downloads);
    this.downloads = downloads;
  }

  /** Returns the snapshot in a folder. Each call on it reads the folder as it is then. */
  public static SyncSnapshot in(Path folder) {
    return new SyncSnapshot(new SnapshotFolder(folder), null);
  }

  /**
   * Returns a snapshot that is kept elsewhere. Each file is fetched once, however many replicas are
   * filled, and stays in a temporary folder until this is closed.
   */
  public static SyncSnapshot from(SnapshotSource source) {
    return new SyncSnapshot(source, new Downloads());
  }

  /**
   * Returns whether a replica is whole: a fill or a sync has finished for every table that the
   * scope downloads, none of their rows is parked, and no column is still to be fetched. It asks
   * the replica alone.
   */
  public static boolean isReady(SyncProvider replica, Scope scope) {
    return Readiness.of(replica.replica(), scope);
  }

  /** Reads the manifest. */
  public SnapshotInfo info() {
    return files.manifest().info();
  }

  /**
   * Checks every file against its checksum.
   *
   * @throws DamagedSnapshotException if one fails
   */
  public SnapshotInfo verify() {
    return onLatest(manifest -> {
      manifest.chunks().forEach(chunk -> files.verified(chunk, Deadline.NONE));
      return manifest.info();
    });
  }

  /**
   * Brings a replica up to the snapshot, creating missing tables. A first fill commits batch by
   * batch and resumes if it breaks off. A later one is one transaction.
   *
   * @param scope the scope that the replica will sync with the hub
   * @throws DamagedSnapshotException before anything has changed, if a file fails its checksum
   * @throws ScopeException if the scope selects other rows or columns than the snapshot holds
   */
  public SyncResult fill(SyncProvider replica, Scope scope) {
    return fill(replica, scope, UnaryOperator.identity());
  }

  /** The same, with an orchestrator's settings for progress, time-out, conflicts and so on. */
  public SyncResult fill(
      SyncProvider replica, Scope scope, UnaryOperator<SyncOrchestrator> settings) {
    return onLatest(manifest -> {
      Fill fill = Fill.of(manifest, scope);
      SyncProvider source =
          new ReadOnlyProvider(new SnapshotReplica(fill, files, replica.replica()));
      return settings
          .apply(SyncOrchestrator.between(replica, source))
          .withDirection(SyncDirection.DOWNLOAD)
          .withApplyMode(ApplyMode.ATOMIC)
          .synchronize(fill.scope());
    });
  }

  /** Files go missing under a slow reader when the writer has replaced them twice over. */
  private <T> T onLatest(Function<Manifest, T> work) {
    for (Manifest manifest = files.manifest(); ; ) {
      try {
        Manifest current = manifest;
        return downloads == null
            ? work.apply(current)
            : downloads.keeping(current, () -> work.apply(current));
      } catch (DamagedSnapshotException e) {
        Manifest latest = files.manifest();
        if (latest.segments().equals(manifest.segments())) {
          throw e;
        }
        manifest = latest;
      }
    }
  }

  /** Deletes the files that were fetched. */
  @Override
  public void close() {
    if (downloads != null) {
      downloads.close();
    }
  }
}
