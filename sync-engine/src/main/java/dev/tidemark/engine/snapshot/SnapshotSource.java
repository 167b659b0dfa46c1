package dev.tidemark.engine.snapshot;

import dev.tidemark.api.protocol.Deadline;
import java.io.IOException;
import java.io.InputStream;

/** The files of a snapshot's folder, wherever they are kept. Thread-safe. */
@FunctionalInterface
public interface SnapshotSource {

  /**
   * Opens a file. Its name is {@code manifest}, or 64 hexadecimal digits and {@code .rows}.
   *
   * @param deadline to check during a long wait
   * @throws java.nio.file.NoSuchFileException if there is none
   */
  InputStream open(String name, Deadline deadline) throws IOException;
}
