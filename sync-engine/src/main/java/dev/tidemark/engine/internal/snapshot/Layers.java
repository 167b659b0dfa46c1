package dev.tidemark.engine.internal.snapshot;

import dev.tidemark.api.protocol.Change;
import dev.tidemark.engine.internal.hash.RowKey;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Some segments laid over each other, so that each key has only its latest state. */
final class Layers {
  private final SnapshotFiles files;
  private final List<Manifest.Table> tables;
  private final Map<Integer, List<Layered>> byTable = new HashMap<>();
  private int indexedTable = -1;
  private long indexedAfter;
  private Map<RowKey, Long> latestTicks = Map.of();

  Layers(SnapshotFiles files, List<Manifest.Table> tables, List<Segment> segments) {
    this.files = files;
    this.tables = tables;
    for (Segment segment : segments) {
      for (Chunk chunk : segment.chunks()) {
        byTable
            .computeIfAbsent(chunk.table(), table -> new ArrayList<>())
            .add(new Layered(chunk, segment.tick()));
      }
    }
  }

  /** Returns a table's chunks of rows or of deletes that were read after a tick, oldest first. */
  List<Layered> chunks(int table, boolean deleted, long afterTick) {
    return after(table, afterTick).filter(each -> each.chunk().deleted() == deleted).toList();
  }

  /** Returns those of a chunk's changes that no later segment replaces. */
  List<Change> current(Layered layered) {
    int table = layered.chunk().table();
    // One table's keys at a time, and never the first segment's, which keeps memory bounded.
    if (indexedTable != table || indexedAfter > layered.tick()) {
      index(table, layered.tick());
    }
    List<Change> changes = files.changes(layered.chunk());
    return latestTicks.isEmpty()
        ? changes
        : changes.stream()
            .filter(change -> latestTicks.getOrDefault(keyOf(table, change), 0L) <= layered.tick())
            .toList();
  }

  private void index(int table, long afterTick) {
    Map<RowKey, Long> ticks = new HashMap<>();
    for (Layered later : after(table, afterTick).toList()) {
      files.changes(later.chunk()).forEach(change -> ticks.put(keyOf(table, change), later.tick()));
    }
    latestTicks = ticks;
    indexedTable = table;
    indexedAfter = afterTick;
  }

  private Stream<Layered> after(int table, long tick) {
    return byTable.getOrDefault(table, List.of()).stream().filter(each -> each.tick() > tick);
  }

  private RowKey keyOf(int table, Change change) {
    return tables.get(table).keyOf(change.values());
  }

  /** A chunk, with the tick of its segment. */
  record Layered(Chunk chunk, long tick) {}
}
