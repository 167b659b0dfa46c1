package dev.tidemark.engine.internal.snapshot;

import java.io.IOException;
import java.nio.file.Files;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Keeps fetched files on disk, so that all can be checked before any is applied. */
public final class Downloads {
  private final Map<String, Object> locks = new ConcurrentHashMap<>();
  private @Nullable SnapshotFolder folder;
  private int readers;

  /** Runs a reader's work. Files of earlier manifests go once nobody reads them. */
  public <T> T keeping(Manifest manifest, Supplier<T> work) {
    enter(manifest);
    try {
      return work.get();
    } finally {
      synchronized (this) {
        readers--;
      }
    }
  }

  private synchronized void enter(Manifest manifest) {
    if (readers == 0) {
      keepOnly(manifest.files());
    }
    readers++;
  }

  /** Returns a file from here, or else from a fetch that has checked it. */
  byte[] get(Chunk chunk, Supplier<byte[]> fetch) throws IOException {
    SnapshotFolder local = folder();
    synchronized (locks.computeIfAbsent(chunk.file(), name -> new Object())) {
      if (local.has(chunk)) {
        byte[] kept = Files.readAllBytes(local.path().resolve(chunk.file()));
        if (chunk.matches(kept)) {
          return kept;
        }
      }
      byte[] fetched = fetch.get();
      Files.write(local.path().resolve(chunk.file()), fetched);
      return fetched;
    }
  }

  private synchronized SnapshotFolder folder() throws IOException {
    if (folder == null) {
      folder = new SnapshotFolder(Files.createTempDirectory("tidemark-snapshot"));
    }
    return folder;
  }

  public synchronized void close() {
    keepOnly(Set.of());
  }

  private void keepOnly(Set<String> files) {
    SnapshotFolder local = folder;
    if (local == null) {
      return;
    }
    try {
      locks.keySet().retainAll(files);
      local.deleteChunksExcept(files);
      if (files.isEmpty()) {
        folder = null;
        Files.delete(local.path());
      }
    } catch (IOException e) {
      throw local.failure(e);
    }
  }
}
