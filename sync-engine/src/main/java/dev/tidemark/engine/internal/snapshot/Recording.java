package dev.tidemark.engine.internal.snapshot;

import static java.util.Objects.requireNonNull;

import dev.tidemark.api.InvalidSettingException;
import dev.tidemark.api.ReplicaId;
import dev.tidemark.api.Scope;
import dev.tidemark.api.StoreException;
import dev.tidemark.api.SyncProvider;
import dev.tidemark.api.protocol.Batch;
import dev.tidemark.api.protocol.ChangeFeed;
import dev.tidemark.api.protocol.Deadline;
import dev.tidemark.api.protocol.FeedHeader;
import dev.tidemark.api.protocol.Mark;
import dev.tidemark.api.protocol.TableState;
import dev.tidemark.api.protocol.ValueNeededException;
import dev.tidemark.api.schema.TableName;
import dev.tidemark.engine.snapshot.DamagedSnapshotException;
import dev.tidemark.engine.snapshot.SnapshotResult;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** One writing of a snapshot. New files come first, and replacing the manifest publishes them. */
public final class Recording {
  private static final int MOST_DELTAS = 16;

  // Changes may add up to the first segment's size, within these bounds. A reader holds their keys.
  private static final long LEAST_DELTA_ROWS = 10_000;
  private static final long MOST_DELTA_ROWS = 250_000;

  private final long start = System.currentTimeMillis();
  private final SyncProvider provider;
  private final Scope scope;
  private final SnapshotFolder folder;
  private final SnapshotFiles files;
  private final int fileBytes;
  private final Deadline deadline;
  private @Nullable Manifest earlier;

  public Recording(
      SyncProvider provider, Scope scope, SnapshotFolder folder, int fileBytes, Deadline deadline) {
    this.provider = provider;
    this.scope = scope;
    this.folder = folder;
    this.files = new SnapshotFiles(folder, null);
    this.fileBytes = fileBytes;
    this.deadline = deadline;
  }

  public SnapshotResult run(boolean afresh) throws IOException {
    try {
      earlier = files.findManifest().orElse(null);
    } catch (DamagedSnapshotException | StoreException e) {
      if (!afresh) {
        throw e;
      }
    }
    Manifest kept = afresh ? null : earlier;
    if (kept != null) {
      checkIsSameSnapshot(kept.selection());
    }
    HubReading hub =
        new HubReading(
            provider, scope, kept == null ? ReplicaId.random() : kept.reader(), deadline);
    Optional<SnapshotResult> refreshed =
        kept != null && kept.chunks().allMatch(folder::has) && hub.continues(kept)
            ? addChanges(hub, kept)
            : Optional.empty();
    return refreshed.isPresent() ? refreshed.get() : writeAll(hub);
  }

  private void checkIsSameSnapshot(Selection found) {
    InvalidSettingException.check(
        found.problemsOf(Selection.of(scope, Map.of())).isEmpty(),
        "The folder %s holds a snapshot of another scope, or for other parameters. Use another folder, or rewrite it."
            .formatted(folder.path()));
  }

  private SnapshotResult writeAll(HubReading hub) throws IOException {
    try (ChangeFeed feed = hub.read(0)) {
      List<Manifest.Table> tables = hub.describe(feed.header().tables(), hub.tableStates());
      ChunkWriter writer = new ChunkWriter(folder, tables, fileBytes);
      List<Segment> segments = List.of(copy(feed, writer));
      return publish(hub, feed.header().source(), tables, segments, writer, true);
    }
  }

  /** Returns empty if the changes would not do, or would be too many. */
  private Optional<SnapshotResult> addChanges(HubReading hub, Manifest kept) throws IOException {
    try (ChangeFeed feed = hub.read(kept.mark().tick())) {
      FeedHeader header = feed.header();
      Map<TableName, TableState> states = hub.tableStates();
      if (!header.source().replica().equals(kept.mark().replica())
          || hasGap(states.values(), kept.mark().tick())
          || hasFilledColumns(kept, states)
          || outgrows(kept, header.estimatedRows())) {
        return Optional.empty();
      }
      List<Manifest.Table> tables = hub.describe(withKnowledge(kept, header), states);
      ChunkWriter writer = new ChunkWriter(folder, tables, fileBytes);
      Segment changes = copy(feed, writer);
      List<Segment> segments = new ArrayList<>(kept.segments());
      if (changes.rows() > 0) {
        if (kept.deltas().size() >= MOST_DELTAS) {
          segments = new ArrayList<>(List.of(kept.base(), merge(kept, writer)));
        }
        segments.add(changes);
      }
      return Optional.of(publish(hub, header.source(), tables, segments, writer, false));
    } catch (ValueNeededException e) {
      return Optional.empty(); // The hub cannot tell which rows of a slice the snapshot holds.
    }
  }

  /** The hub has forgotten deletes that were not read, or has gained rows without versions. */
  private static boolean hasGap(Collection<TableState> tables, long tick) {
    return tables.stream()
        .anyMatch(each -> each.forgottenTick() > tick || each.baselineTick() > tick);
  }

  private static boolean hasFilledColumns(Manifest kept, Map<TableName, TableState> states) {
    return kept.tables().stream()
        .anyMatch(table ->
            !requireNonNull(states.get(table.columns().table()))
                .unsyncedColumns()
                .containsAll(table.unsyncedColumns()));
  }

  private static boolean outgrows(Manifest kept, long newRows) {
    long limit = Math.clamp(kept.base().rows(), LEAST_DELTA_ROWS, MOST_DELTA_ROWS);
    return kept.deltas().stream().mapToLong(Segment::rows).sum() + newRows > limit;
  }

  private static List<FeedHeader.Table> withKnowledge(Manifest kept, FeedHeader latest) {
    List<FeedHeader.Table> headers = new ArrayList<>();
    for (Manifest.Table table : kept.tables()) {
      FeedHeader.Table first = table.header();
      headers.add(
          new FeedHeader.Table(
              latest.tables().get(headers.size()).knowledge(),
              first.forgotten(),
              first.forgottenTick(),
              first.droppedTick(),
              first.baseline()));
    }
    return headers;
  }

  private Segment copy(ChangeFeed feed, ChunkWriter writer) throws IOException {
    Batch batch;
    do {
      deadline.check();
      batch = feed.next();
      for (Batch.Section section : batch.sections()) {
        writer.add(section.table(), section.changes());
      }
    } while (!batch.last());
    return writer.finish(feed.header().source().tick());
  }

  private Segment merge(Manifest kept, ChunkWriter writer) throws IOException {
    Layers layers = new Layers(files, kept.tables(), kept.deltas());
    for (int table = 0; table < kept.tables().size(); table++) {
      for (boolean deleted : List.of(true, false)) {
        for (Layers.Layered chunk : layers.chunks(table, deleted, 0)) {
          deadline.check();
          writer.add(table, layers.current(chunk));
        }
      }
    }
    return writer.finish(kept.segments().getLast().tick());
  }

  private SnapshotResult publish(
      HubReading hub,
      Mark mark,
      List<Manifest.Table> tables,
      List<Segment> segments,
      ChunkWriter writer,
      boolean readWhole)
      throws IOException {
    Selection selection = Selection.of(scope, hub.schema.listed());
    Manifest next = new Manifest(hub.reader, start, selection, hub.schema, mark, tables, segments);
    folder.write(Manifest.FILE, SnapshotFormat.encodeManifest(next));
    // Readers may be half-way through the snapshot before this one.
    Set<String> inUse = new HashSet<>(next.files());
    inUse.addAll(earlier == null ? Set.of() : earlier.files());
    folder.deleteChunksExcept(inUse);
    return new SnapshotResult(next.info(), readWhole, writer.writtenRows, writer.writtenBytes);
  }
}
