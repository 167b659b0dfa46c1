package dev.tidemark.engine.internal.store;

import static java.util.stream.Collectors.toSet;

import dev.tidemark.api.protocol.Mark;
import dev.tidemark.engine.internal.codec.Decoder;
import dev.tidemark.engine.internal.codec.Encoder;
import java.util.BitSet;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** How far one peer has been read here, or has read this replica. */
public final class Peer {
  /** The other replica's tick, or this one's, for each table's serial. */
  private final Map<Integer, Long> cursors = new HashMap<>();

  /** For each table's serial and each scope, how far its slice has been read. */
  private final Map<Integer, Map<String, SliceCursor>> slices = new HashMap<>();

  /** For each table's serial, the columns that every upload of this peer has carried. */
  private final Map<Integer, BitSet> uploaded = new HashMap<>();

  /** For each scope, where a broken pass stopped. */
  public final Map<String, String> resumePoints = new HashMap<>();

  public @Nullable Mark mark;

  /** Each change here with a tick above the first and up to the second came from this peer. */
  public long echoesAfter;

  public long echoesUpTo;
  public long lastSyncedAt;
  public boolean retired;
  boolean stored;

  public boolean isKnown() {
    return stored;
  }

  public long cursor(TableLedger table) {
    return cursors.getOrDefault(table.serial, 0L);
  }

  public void advance(TableLedger table, long tick) {
    cursors.merge(table.serial, tick, Math::max);
  }

  /**
   * Returns the ids of the columns that it has uploaded all along. Empty before its first upload.
   */
  public Set<Integer> uploadedColumns(TableLedger table) {
    return uploaded.getOrDefault(table.serial, new BitSet()).stream()
        // Read without the lock, this row may be of a later commit than the ledger.
        .filter(place -> place < table.uploadedColumns.size())
        .mapToObj(table.uploadedColumns::get)
        .collect(toSet());
  }

  /** Notes the columns of an upload, which may be one that brings all their values. */
  public void noteUpload(TableLedger table, Set<Integer> columns, boolean whole) {
    columns.stream()
        .filter(id -> !table.uploadedColumns.contains(id))
        .forEach(table.uploadedColumns::add);
    BitSet carried = new BitSet();
    columns.forEach(id -> carried.set(table.uploadedColumns.indexOf(id)));
    BitSet earlier = uploaded.put(table.serial, carried);
    if (earlier != null && !whole) {
      carried.and(earlier);
    }
  }

  public SliceCursor slice(TableLedger table, String scope) {
    return slices.getOrDefault(table.serial, Map.of()).getOrDefault(scope, new SliceCursor(0, 0));
  }

  public boolean hasSentSlice(TableLedger table) {
    return !slices.getOrDefault(table.serial, Map.of()).isEmpty();
  }

  public void advanceSlice(TableLedger table, String scope, long slice, long tick) {
    slices
        .computeIfAbsent(table.serial, serial -> new HashMap<>())
        .put(scope, new SliceCursor(slice, Math.max(tick, slice(table, scope).tick())));
  }

  /**
   * Notes that rows of another slice are arriving, so that the old one is no longer what is held.
   */
  public void leaveSlice(TableLedger table, String scope, long next) {
    if (slice(table, scope).slice() != next) {
      advanceSlice(table, scope, 0, 0);
    }
  }

  /** Has the table's other scopes compare keys, since one has evicted rows that they may want. */
  public void forgetOtherSlices(TableLedger table, String scope) {
    slices
        .computeIfAbsent(table.serial, serial -> new HashMap<>())
        .keySet()
        .retainAll(Set.of(scope));
  }

  /** Notes a tick at which only this peer's rows were written. */
  public void addEcho(long tick) {
    if (echoesUpTo != tick - 1) {
      echoesAfter = tick - 1;
    }
    echoesUpTo = tick;
  }

  /** Returns the last tick, up to the given one, at which a change may be new to this peer. */
  public long lastNews(long changedTick) {
    return changedTick <= echoesUpTo ? Math.min(changedTick, echoesAfter) : changedTick;
  }

  byte[] encode() {
    Encoder out = new Encoder();
    out.list(
        cursors.entrySet(),
        cursor -> {
          out.count(cursor.getKey());
          out.count(cursor.getValue());
        });
    out.list(
        resumePoints.entrySet(),
        point -> {
          out.text(point.getKey());
          out.text(point.getValue());
        });
    out.list(
        slices.entrySet(),
        table -> {
          out.count(table.getKey());
          out.list(
              table.getValue().entrySet(),
              scope -> {
                out.text(scope.getKey());
                out.fixed(scope.getValue().slice());
                out.count(scope.getValue().tick());
              });
        });
    out.list(
        uploaded.entrySet(),
        table -> {
          out.count(table.getKey());
          out.bytes(table.getValue().toByteArray());
        });
    out.optional(mark, out::mark);
    out.count(echoesAfter);
    out.count(echoesUpTo);
    out.count(lastSyncedAt);
    out.flag(retired);
    return out.toBytes();
  }

  static Peer decode(byte[] bytes) {
    Decoder in = new Decoder(bytes);
    Peer peer = new Peer();
    for (int left = in.length(); left > 0; left--) {
      peer.cursors.put(in.integer(), in.count());
    }
    for (int left = in.length(); left > 0; left--) {
      peer.resumePoints.put(in.text(), in.text());
    }
    for (int tables = in.length(); tables > 0; tables--) {
      Map<String, SliceCursor> scopes = new HashMap<>();
      peer.slices.put(in.integer(), scopes);
      for (int left = in.length(); left > 0; left--) {
        scopes.put(in.text(), new SliceCursor(in.fixed(), in.count()));
      }
    }
    for (int left = in.length(); left > 0; left--) {
      peer.uploaded.put(in.integer(), BitSet.valueOf(in.bytes()));
    }
    peer.mark = in.optional(in::mark);
    peer.echoesAfter = in.count();
    peer.echoesUpTo = in.count();
    peer.lastSyncedAt = in.count();
    peer.retired = in.flag();
    peer.stored = true;
    return peer;
  }

  /** A slice, or 0 for none, and the tick up to which the rows that are held have been read. */
  public record SliceCursor(long slice, long tick) {}
}
