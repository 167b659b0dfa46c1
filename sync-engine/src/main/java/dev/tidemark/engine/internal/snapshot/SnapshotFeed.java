package dev.tidemark.engine.internal.snapshot;

import dev.tidemark.api.protocol.Batch;
import dev.tidemark.api.protocol.Change;
import dev.tidemark.api.protocol.ChangeFeed;
import dev.tidemark.api.protocol.Deadline;
import dev.tidemark.api.protocol.FeedHeader;
import dev.tidemark.api.protocol.Mark;
import dev.tidemark.api.protocol.ReadRequest;
import dev.tidemark.engine.internal.hash.Hashes;
import dev.tidemark.engine.internal.read.ResumePoint;
import dev.tidemark.engine.value.Values;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Cuts a snapshot's pieces into batches, in the order that a request asks for. */
final class SnapshotFeed implements ChangeFeed {
  private final Mark mark;
  private final long batchBytes;
  private final Deadline deadline;
  private final long planHash;
  private final FeedHeader header;
  private final Deque<Step> steps = new ArrayDeque<>();
  private final Deque<Change> unsent = new ArrayDeque<>();
  private Step current = new Step(0, -1, new TableReplay.Piece(List.of(), List::of));

  SnapshotFeed(Fill fill, SnapshotFiles files, ReadRequest request, Deadline deadline) {
    Manifest manifest = fill.manifest();
    this.mark = manifest.mark();
    this.batchBytes = request.batchBytes();
    this.deadline = deadline;
    Layers layers = new Layers(files, manifest.tables(), manifest.segments());
    List<TableReplay> tables =
        request.tables().stream().map(table -> new TableReplay(fill, layers, table)).toList();
    List<Step> rows = new ArrayList<>();
    for (int table = 0; table < tables.size(); table++) {
      for (TableReplay.Piece piece : tables.get(table).rows()) {
        rows.add(new Step(table, rows.size(), piece));
      }
    }
    this.planHash =
        Hashes.of(
            List.of(
                    mark,
                    request.tables().stream().map(ReadRequest.Table::selection).toList(),
                    rows.stream().map(step -> step.piece().chunks()).toList())
                .toString());
    ResumePoint resume = resumePoint(request.resumePoint(), mark);
    boolean resumes = resume.position().equals(List.of(planHash));
    for (int table = tables.size() - 1; table >= 0 && !resumes; table--) {
      for (TableReplay.Piece piece : tables.get(table).deletes()) {
        steps.add(new Step(table, -1, piece));
      }
    }
    steps.addAll(rows.subList(resumes ? resume.step() : 0, rows.size()));
    this.header =
        new FeedHeader(
            mark,
            tables.stream().map(TableReplay::header).toList(),
            chunks().mapToLong(Chunk::rows).sum());
  }

  /** Reads a resume point. One that the hub itself gave counts as none, and the other way round. */
  static ResumePoint resumePoint(@Nullable String text, Mark hub) {
    return ResumePoint.parse(text, feedHash(hub));
  }

  private static long feedHash(Mark hub) {
    return Hashes.of("snapshot of " + hub.replica());
  }

  Stream<Chunk> chunks() {
    return steps.stream().flatMap(step -> step.piece().chunks().stream());
  }

  @Override
  public FeedHeader header() {
    return header;
  }

  @Override
  public Batch next() {
    List<Batch.Section> sections = new ArrayList<>();
    long bytes = 0;
    while (readOn() && bytes < batchBytes) {
      List<Change> changes = new ArrayList<>();
      while (!unsent.isEmpty() && bytes < batchBytes) {
        bytes += Values.sizeOf(unsent.element().values().toArray());
        changes.add(unsent.remove());
      }
      sections.add(new Batch.Section(current.table(), changes));
    }
    boolean last = unsent.isEmpty();
    // A broken fill goes on from the start of the file that it was in, and after all deletes.
    String resumePoint =
        last || current.number() < 0
            ? null
            : new ResumePoint(
                    feedHash(mark), mark.tick(), current.number(), false, List.of(planHash))
                .text();
    return new Batch(sections, bytes, resumePoint, last);
  }

  /** Reads until a change is at hand, and returns false at the end of the feed. */
  private boolean readOn() {
    while (unsent.isEmpty() && !steps.isEmpty()) {
      deadline.check();
      current = steps.remove();
      unsent.addAll(current.piece().changes().get());
    }
    return !unsent.isEmpty();
  }

  @Override
  public void close() {}

  /**
   * A piece of the table at a position in the request.
   *
   * @param number its place among the pieces of live rows, or -1 for deletes
   */
  private record Step(int table, int number, TableReplay.Piece piece) {}
}
