package dev.tidemark.engine.internal.snapshot;

import dev.tidemark.api.protocol.Change;
import dev.tidemark.api.protocol.Dot;
import dev.tidemark.api.protocol.FeedHeader;
import dev.tidemark.api.protocol.Mark;
import dev.tidemark.api.protocol.ReadRequest;
import dev.tidemark.api.protocol.Version;
import dev.tidemark.engine.internal.hash.RowKey;
import dev.tidemark.engine.internal.store.Rows;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What a member lacks of one table of a snapshot, in pieces that are read one at a time. */
final class TableReplay {
  private final Layers layers;
  private final int stored;
  private final Manifest.Table table;
  private final Mark mark;
  private final ReadRequest.Table request;
  private final boolean slice;
  private final boolean everyRow;
  private final long forgottenTick;
  private final int[] columns;
  private final @Nullable Map<RowKey, List<Object>> held;

  TableReplay(Fill fill, Layers layers, ReadRequest.Table request) {
    this.layers = layers;
    this.stored = fill.positionOf(request.selection());
    this.table = fill.table(request.selection());
    this.mark = fill.manifest().mark();
    this.request = request;
    this.slice = fill.isSlice(request.selection().table());
    this.everyRow = request.wanted() == ReadRequest.Wanted.EVERY_ROW;
    this.forgottenTick = fill.forgottenTick(table);
    this.columns =
        request.selection().columns().stream()
            .mapToInt(table.columns().columns()::indexOf)
            .toArray();
    this.held =
        request.heldKeys() == null
            ? null
            : request.heldKeys().stream()
                .collect(Collectors.toMap(table::keyOf, key -> key, (one, other) -> one));
  }

  FeedHeader.Table header() {
    return new FeedHeader.Table(
        table.header().knowledge(),
        table.header().forgotten(),
        forgottenTick,
        table.header().droppedTick(),
        needsBaseline() ? table.header().baseline() : null);
  }

  private boolean needsBaseline() {
    FeedHeader.Baseline offer = table.header().baseline();
    return !everyRow
        && offer != null
        && offer.tick() > request.cursor()
        && !request.knowledge().covers(offer.vector());
  }

  List<Piece> deletes() {
    if (everyRow || (held != null && held.isEmpty())) {
      return List.of();
    }
    if (held == null) {
      return pieces(true, request.cursor());
    }
    Map<RowKey, List<Object>> keys = held;
    List<Chunk> read = layers.chunks(stored, true, 0).stream().map(Layers.Layered::chunk).toList();
    return List.of(new Piece(read, () -> removalsOf(keys)));
  }

  List<Piece> rows() {
    return pieces(false, everyRow || held != null ? 0 : request.cursor());
  }

  private List<Piece> pieces(boolean deleted, long afterTick) {
    return layers.chunks(stored, deleted, afterTick).stream()
        .map(each -> new Piece(List.of(each.chunk()), () -> news(each)))
        .toList();
  }

  private List<Change> news(Layers.Layered chunk) {
    boolean baseline = needsBaseline();
    Stream<Change> news =
        layers.current(chunk).stream().filter(change -> isNews(change, chunk.tick(), baseline));
    boolean whole = request.selection().equals(table.columns());
    return (whole || chunk.chunk().deleted() ? news : news.map(this::project)).toList();
  }

  private boolean isNews(Change change, long tick, boolean needsBaseline) {
    if (everyRow || slice) {
      return held == null || tick > request.cursor() || !held.containsKey(keyOf(change));
    }
    Version version = change.version();
    FeedHeader.Baseline offer = table.header().baseline();
    if (version.kind() == Version.Kind.BASELINE
        && offer != null
        && offer.vector().equals(version.vector())
        && !table.partial()) {
      return needsBaseline;
    }
    return table.partial() || !request.knowledge().covers(version.vector());
  }

  /** Returns the delete, or else an eviction, of each row that is held and not in the snapshot. */
  private List<Change> removalsOf(Map<RowKey, List<Object>> keys) {
    Version evicted = Version.evicted(new Dot(mark.replica(), mark.tick()));
    Map<RowKey, Change> removals = new HashMap<>();
    keys.forEach(
        (key, values) -> removals.put(key, new Change(evicted, true, new ArrayList<>(values))));
    for (Layers.Layered chunk : layers.chunks(stored, false, 0)) {
      layers.current(chunk).forEach(row -> removals.remove(keyOf(row)));
    }
    for (Layers.Layered chunk : layers.chunks(stored, true, request.cursor())) {
      layers.current(chunk).forEach(delete -> removals.replace(keyOf(delete), delete));
    }
    return List.copyOf(removals.values());
  }

  private RowKey keyOf(Change change) {
    return table.keyOf(change.values());
  }

  private Change project(Change row) {
    return new Change(
        row.version(), false, Arrays.asList(Rows.pick(row.values().toArray(), columns)));
  }

  /** Some changes, and the files that they come from. */
  record Piece(List<Chunk> chunks, Supplier<List<Change>> changes) {}
}
