package dev.tidemark.engine.internal.snapshot;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;

import dev.tidemark.api.SyncBusyException;
import dev.tidemark.engine.internal.store.Session;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** Keeps a folder to one writer, which would otherwise delete the files of another. */
public final class FolderLock implements AutoCloseable {
  // On some systems, closing a second channel to the file would release the first one's lock.
  private static final Set<Path> HELD_HERE = ConcurrentHashMap.newKeySet();

  private final Path folder;
  private @Nullable FileChannel file;

  private FolderLock(Path folder) {
    this.folder = folder;
  }

  /** Creates the folder if it is missing. */
  public static FolderLock acquire(Path path) throws IOException {
    Path folder = (Files.isDirectory(path) ? path : Files.createDirectories(path)).toRealPath();
    if (!HELD_HERE.add(folder)) {
      throw busy(path);
    }
    FolderLock lock = new FolderLock(folder);
    try {
      lock.file = FileChannel.open(folder.resolve("writer.lock"), CREATE, WRITE);
      if (lock.file.tryLock() == null) {
        throw busy(path);
      }
      return lock;
    } catch (IOException | RuntimeException e) {
      Session.closeAfter(e, lock);
      throw e;
    }
  }

  private static SyncBusyException busy(Path path) {
    return new SyncBusyException(
        "Another writer is at work on the snapshot in " + path + ". Try again once it has ended.",
        null);
  }

  @Override
  public void close() throws IOException {
    try {
      if (file != null) {
        file.close();
      }
    } finally {
      HELD_HERE.remove(folder);
    }
  }
}
