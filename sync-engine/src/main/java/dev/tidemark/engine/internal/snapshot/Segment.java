package dev.tidemark.engine.internal.snapshot;

import java.util.List;

/**
 * What one read of the hub brought: all rows, or the changes since the segment before. It holds a
 * key once at most.
 *
 * @param tick the hub's tick at that read
 */
record Segment(long tick, List<Chunk> chunks) {

  long rows() {
    return chunks.stream().mapToLong(Chunk::rows).sum();
  }
}
