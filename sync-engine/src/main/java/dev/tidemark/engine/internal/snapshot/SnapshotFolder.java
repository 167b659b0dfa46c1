package dev.tidemark.engine.internal.snapshot;

import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;
import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.WRITE;

import dev.tidemark.api.StoreException;
import dev.tidemark.api.protocol.Deadline;
import dev.tidemark.engine.snapshot.SnapshotSource;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Set;
import java.util.stream.Stream;

/** A folder of snapshot files. It neither reads nor deletes a file with any other name. */
public record SnapshotFolder(Path path) implements SnapshotSource {
  private static final String UNFINISHED = ".part";

  @Override
  public InputStream open(String name, Deadline deadline) throws IOException {
    if (!name.equals(Manifest.FILE) && !Chunk.FILE.matcher(name).matches()) {
      throw new NoSuchFileException(name);
    }
    return Files.newInputStream(path.resolve(name));
  }

  boolean has(Chunk chunk) {
    return path.resolve(chunk.file()).toFile().length() == chunk.bytes();
  }

  boolean hasIntact(Chunk chunk) throws IOException {
    return has(chunk) && chunk.matches(Files.readAllBytes(path.resolve(chunk.file())));
  }

  /** Writes a file so that a reader finds all of it or none, after a crash too. */
  void write(String name, byte[] content) throws IOException {
    Path unfinished = path.resolve(name + UNFINISHED);
    Files.deleteIfExists(unfinished);
    try (FileChannel file = FileChannel.open(unfinished, CREATE_NEW, WRITE)) {
      for (ByteBuffer rest = ByteBuffer.wrap(content); rest.hasRemaining(); ) {
        file.write(rest);
      }
      file.force(true);
    }
    Files.move(unfinished, path.resolve(name), ATOMIC_MOVE);
  }

  void deleteChunksExcept(Set<String> kept) throws IOException {
    try (Stream<Path> files = Files.list(path)) {
      for (Path file : files.toList()) {
        String name = file.getFileName().toString();
        if (Chunk.FILE.matcher(name.replace(UNFINISHED, "")).matches() && !kept.contains(name)) {
          Files.deleteIfExists(file);
        }
      }
    }
  }

  public StoreException failure(IOException cause) {
    return new StoreException(
        "Could not write the snapshot files in " + path + ": " + cause, cause, false);
  }
}
