package dev.tidemark.engine.internal.snapshot;

import dev.tidemark.api.StoreException;
import dev.tidemark.api.protocol.Change;
import dev.tidemark.engine.snapshot.DamagedSnapshotException;
import dev.tidemark.engine.snapshot.SnapshotSource;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.FileSystemException;
import java.nio.file.NoSuchFileException;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Reads a snapshot's files. Nothing is decoded before it has passed its checksum. */
public record SnapshotFiles(SnapshotSource source, @Nullable Downloads downloads) {
  private static final int MOST_MANIFEST_BYTES = 64 << 20;

  public Manifest manifest() {
    return findManifest()
        .orElseThrow(
            () ->
                new StoreException(
                    "No snapshot is there: it has no manifest. Write one, or mend the location.",
                    null,
                    false));
  }

  Optional<Manifest> findManifest() {
    return read(Manifest.FILE, MOST_MANIFEST_BYTES).map(SnapshotFormat::decodeManifest);
  }

  List<Change> changes(Chunk chunk) {
    return SnapshotFormat.decodeChanges(chunk, verified(chunk));
  }

  public byte[] verified(Chunk chunk) {
    try {
      return downloads == null ? fetch(chunk) : downloads.get(chunk, () -> fetch(chunk));
    } catch (IOException e) {
      throw failure(chunk.file(), e);
    }
  }

  private byte[] fetch(Chunk chunk) {
    byte[] content =
        read(chunk.file(), chunk.bytes())
            .orElseThrow(() -> new DamagedSnapshotException(chunk.file(), "is missing"));
    if (!chunk.matches(content)) {
      throw new DamagedSnapshotException(chunk.file(), "fails its checksum");
    }
    return content;
  }

  private Optional<byte[]> read(String name, int mostBytes) {
    try (InputStream in = source.open(name)) {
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
