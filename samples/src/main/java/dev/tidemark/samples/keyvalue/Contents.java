package dev.tidemark.samples.keyvalue;

import dev.tidemark.api.Knowledge;
import dev.tidemark.api.LoggedConflict;
import dev.tidemark.api.ReplicaId;
import dev.tidemark.api.protocol.Dot;
import dev.tidemark.api.protocol.Mark;
import dev.tidemark.api.protocol.Version;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * All that the store holds. Values and sync state must commit together: here a sync works on a copy
 * and swaps it in, where a durable store would use a transaction.
 */
final class Contents {
  final Map<String, Item> items = new TreeMap<>();
  final Map<ReplicaId, Mark> readUpTo = new HashMap<>();
  final List<LoggedConflict> losers = new ArrayList<>();
  ReplicaId id = ReplicaId.random();
  long tick = 1;
  Knowledge seen = Knowledge.EMPTY;
  long lastLoserId;

  Contents copy() {
    Contents copy = new Contents();
    copy.items.putAll(items);
    copy.readUpTo.putAll(readUpTo);
    copy.losers.addAll(losers);
    copy.id = id;
    copy.tick = tick;
    copy.seen = seen;
    copy.lastLoserId = lastLoserId;
    return copy;
  }

  Knowledge knowledge() {
    return seen.with(id, tick);
  }

  // The stamp tells a restored store from the original, and this one is never restored.
  Mark mark() {
    return new Mark(id, tick, 0);
  }

  /** Records a write by the host. Its version follows the one that it replaces. */
  void write(String name, @Nullable String value) {
    Item old = items.get(name);
    Dot now = new Dot(id, ++tick);
    Knowledge vector = (old == null ? Knowledge.EMPTY : old.version().vector()).with(id, tick);
    Dot birth = old == null || old.value() == null ? now : old.version().birth();
    long time = System.currentTimeMillis();
    items.put(
        name, new Item(value, new Version(vector, now, time, birth, Version.Kind.WRITE), tick));
  }

  /**
   * One entry of the map.
   *
   * @param value null once it has been deleted; it stays, so that others learn of that
   * @param version its history
   * @param changedTick when it last changed here, whoever wrote it
   */
  record Item(@Nullable String value, Version version, long changedTick) {}
}
