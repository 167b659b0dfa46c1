package dev.tidemark.engine.internal.snapshot;

import dev.tidemark.api.StoreException;
import dev.tidemark.api.SyncException;
import dev.tidemark.api.protocol.Change;
import dev.tidemark.api.protocol.Deadline;
import dev.tidemark.engine.snapshot.DamagedSnapshotException;
import dev.tidemark.engine.snapshot.SnapshotSource;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.FileSystemException;
import java.nio.file.NoSuchFileException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/** Reads a snapshot's files. Nothing is decoded before it has passed its checksum. */
public record SnapshotFiles(SnapshotSource source, @Nullable Downloads downloads) {
  private static final int MOST_MANIFEST_BYTES = 64 << 20;
  private static final int MANIFEST_ATTEMPTS = 6;
  private static final Duration FIRST_WAIT = Duration.ofMillis(100);

  public Manifest manifest() {
    return findManifest()
        .orElseThrow(() ->
            new StoreException(
                "No snapshot is there: it has no manifest. Write one, or mend the location.",
                null,
                false));
  }

  Optional<Manifest> findManifest() {
    // It is read before there is an orchestrator, which repeats the reading of all other files.
    for (int attempt = 1; ; attempt++) {
      try {
        return read(Manifest.FILE, MOST_MANIFEST_BYTES, Deadline.NONE)
            .map(SnapshotFormat::decodeManifest);
      } catch (SyncException e) {
        if (!e.isTransient() || attempt == MANIFEST_ATTEMPTS) {
          throw e;
        }
        LockSupport.parkNanos(
            ThreadLocalRandom.current().nextLong(FIRST_WAIT.toNanos() << attempt));
      }
    }
  }

  List<Change> changes(Chunk chunk) {
    return SnapshotFormat.decodeChanges(chunk, verified(chunk, Deadline.NONE));
  }

  public byte[] verified(Chunk chunk, Deadline deadline) {
    try {
      return downloads == null
          ? fetch(chunk, deadline)
          : downloads.get(chunk, () -> fetch(chunk, deadline));
    } catch (IOException e) {
      throw failure(chunk.file(), e);
    }
  }

  private byte[] fetch(Chunk chunk, Deadline deadline) {
    byte[] content =
        read(chunk.file(), chunk.bytes(), deadline)
            .orElseThrow(() -> new DamagedSnapshotException(chunk.file(), "is missing"));
    if (!chunk.matches(content)) {
      throw new DamagedSnapshotException(chunk.file(), "fails its checksum");
    }
    return content;
  }

  private Optional<byte[]> read(String name, int mostBytes, Deadline deadline) {
    try (InputStream in = source.open(name, deadline)) {
      byte[] content = in.readNBytes(mostBytes);
      if (in.read() >= 0) {
        throw new DamagedSnapshotException(name, "is too long");
      }
      return Optional.of(content);
    } catch (NoSuchFileException e) {
      return Optional.empty();
    } catch (IOException e) {
      throw failure(name, e);
    }
  }

  private static StoreException failure(String name, IOException cause) {
    return new StoreException(
        "Could not read the snapshot's file " + name + ": " + cause,
        cause,
        !(cause instanceof FileSystemException));
  }
}
