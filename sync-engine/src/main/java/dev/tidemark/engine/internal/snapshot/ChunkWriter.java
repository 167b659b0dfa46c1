package dev.tidemark.engine.internal.snapshot;

import dev.tidemark.api.protocol.Change;
import dev.tidemark.engine.value.Values;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;

/** Cuts changes into files, and writes those that the folder lacks. */
final class ChunkWriter {
  private static final int MOST_OVERRUN = 3;

  private final SnapshotFolder folder;
  private final List<Manifest.Table> tables;
  private final int fileBytes;
  private final List<Chunk> chunks = new ArrayList<>();
  private final List<Change> open = new ArrayList<>();
  private int openTable;
  private long openBytes;
  long writtenRows;
  long writtenBytes;

  ChunkWriter(SnapshotFolder folder, List<Manifest.Table> tables, int fileBytes) {
    this.folder = folder;
    this.tables = tables;
    this.fileBytes = fileBytes;
  }

  void add(int table, List<Change> changes) throws IOException {
    for (Change change : changes) {
      if (!open.isEmpty()
          && (openTable != table || open.getFirst().deleted() != change.deleted())) {
        flush();
      }
      long bytes = Values.sizeOf(change.values().toArray());
      open.add(change);
      openTable = table;
      openBytes += bytes;
      // Keys choose the cuts, so that a rewrite makes the same files wherever no row has changed.
      int lot =
          new SplittableRandom(tables.get(table).keyOf(change.values()).hashCode())
              .nextInt(fileBytes);
      if (lot < bytes || openBytes >= (long) MOST_OVERRUN * fileBytes) {
        flush();
      }
    }
  }

  /** Returns all that was added since the last call. */
  Segment finish(long tick) throws IOException {
    if (!open.isEmpty()) {
      flush();
    }
    Segment segment = new Segment(tick, List.copyOf(chunks));
    chunks.clear();
    return segment;
  }

  private void flush() throws IOException {
    byte[] content = SnapshotFormat.encodeChanges(open);
    Chunk chunk = Chunk.of(openTable, open, content);
    if (!folder.hasIntact(chunk)) {
      folder.write(chunk.file(), content);
      writtenRows += chunk.rows();
      writtenBytes += chunk.bytes();
    }
    chunks.add(chunk);
    open.clear();
    openBytes = 0;
  }
}
