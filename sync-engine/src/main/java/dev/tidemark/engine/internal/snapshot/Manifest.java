package dev.tidemark.engine.internal.snapshot;

import static java.util.stream.Collectors.toSet;

import dev.tidemark.api.ReplicaId;
import dev.tidemark.api.protocol.FeedHeader;
import dev.tidemark.api.protocol.Mark;
import dev.tidemark.api.protocol.ScopeSchema;
import dev.tidemark.api.protocol.TableSelection;
import dev.tidemark.engine.internal.hash.RowKey;
import dev.tidemark.engine.snapshot.SnapshotInfo;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;

/**
 * All that a snapshot says besides its rows.
 *
 * @param reader the identity under which the writer reads the hub
 * @param takenAt in milliseconds since the epoch
 * @param schema the hub's tables, with revision 0
 * @param mark the hub's identity, and its tick at the last read
 * @param tables those of the tables that members download
 * @param segments the whole scope, and then the changes of each refresh
 */
public record Manifest(
    ReplicaId reader,
    long takenAt,
    Selection selection,
    ScopeSchema schema,
    Mark mark,
    List<Table> tables,
    List<Segment> segments) {
  public static final String FILE = "manifest";

  public Manifest {
    Objects.checkIndex(0, segments.size());
    for (Segment segment : segments) {
      segment.chunks().forEach(chunk -> Objects.checkIndex(chunk.table(), tables.size()));
    }
  }

  public static Manifest decode(byte[] bytes) {
    return SnapshotFormat.decodeManifest(bytes);
  }

  public Stream<Chunk> chunks() {
    return segments.stream().flatMap(segment -> segment.chunks().stream());
  }

  public Set<String> files() {
    return chunks().map(Chunk::file).collect(toSet());
  }

  Segment base() {
    return segments.getFirst();
  }

  List<Segment> deltas() {
    return segments.subList(1, segments.size());
  }

  public SnapshotInfo info() {
    return new SnapshotInfo(
        selection.scope(),
        Instant.ofEpochMilli(takenAt),
        chunks().mapToLong(Chunk::rows).sum(),
        chunks().mapToLong(Chunk::bytes).sum());
  }

  /**
   * One table.
   *
   * @param columns its columns in the order of the files, those of the key first
   * @param header the hub's knowledge at the last read, and the rest as it was at the first: the
   *     snapshot keeps the deletes that the hub has forgotten since
   * @param partial whether the hub holds only a slice, whose rows can return with no new version
   * @param unsyncedColumns those that the hub may yet fill from its own source, with no new version
   */
  public record Table(
      TableSelection columns,
      int keyColumns,
      FeedHeader.Table header,
      boolean partial,
      Set<String> unsyncedColumns) {

    RowKey keyOf(List<?> values) {
      return RowKey.of(values.subList(0, keyColumns).toArray(), keyColumns == 1);
    }
  }
}
