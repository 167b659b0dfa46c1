package dev.tidemark.engine.internal.store;

import dev.tidemark.api.Knowledge;
import dev.tidemark.api.ReplicaId;
import dev.tidemark.api.SyncBusyException;
import dev.tidemark.api.protocol.Dot;
import dev.tidemark.api.protocol.Mark;
import dev.tidemark.engine.internal.codec.Decoder;
import dev.tidemark.engine.internal.codec.Encoder;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * All that a replica knows of itself, stored as one value so that an idle sync reads one row. A
 * transaction changes its own copy; a copy that was only read is shared and never changed.
 */
public final class Ledger {
  public ReplicaId id;
  public long tick;
  public long lastConflictId;
  public long conflictCount;
  public final Map<Integer, TableLedger> tables = new LinkedHashMap<>();

  /** Former identities whose later ticks were issued twice, before and after a restore. */
  public final List<Dot> forks = new ArrayList<>();

  long stamp;
  long revision;
  private int lastSerial;

  Ledger(ReplicaId id) {
    this.id = id;
  }

  public Mark mark() {
    return new Mark(id, tick, stamp);
  }

  /** Returns a random number that every write transaction draws anew. */
  public long revision() {
    return revision;
  }

  public TableLedger of(TrackedTable table) {
    TableLedger found = tables.get(table.id());
    if (found == null || found.released) {
      throw new SyncBusyException(
          "Table " + table.name() + " was deprovisioned during the sync. Try again.", null);
    }
    found.checkNotLifted();
    return found;
  }

  /** Returns what a table has seen, this replica's own ticks included. */
  public Knowledge knowledge(TableLedger table) {
    return table.knowledge.with(id, tick);
  }

  public TableLedger add(TrackedTable table) {
    TableLedger added = new TableLedger(table.name(), ++lastSerial, table.keySignature());
    tables.put(table.id(), added);
    return added;
  }

  /** Goes on under a new identity. What it did under the old one counts up to the given tick. */
  public void renewIdentity(long lastTrueTick) {
    // Peers may have told it of its own later ticks, which after a restore were issued twice.
    for (TableLedger table : tables.values()) {
      table.knowledge = table.knowledge.upTo(id, lastTrueTick).with(id, lastTrueTick);
    }
    id = ReplicaId.random();
  }

  byte[] encode() {
    // Tables that sync together have equal vectors, which are written once.
    Map<Knowledge, Integer> vectors = new LinkedHashMap<>();
    Encoder body = new Encoder();
    body.list(
        tables.entrySet(),
        table -> {
          body.count(table.getKey());
          table
              .getValue()
              .write(
                  body, vector -> body.count(vectors.computeIfAbsent(vector, v -> vectors.size())));
        });
    Encoder out = new Encoder();
    out.mark(mark());
    out.count(lastSerial);
    out.count(lastConflictId);
    out.count(conflictCount);
    out.list(
        forks,
        fork -> {
          out.replica(fork.replica());
          out.count(fork.tick());
        });
    out.list(vectors.keySet(), out::knowledge);
    out.bytes(body.toBytes());
    return out.toBytes();
  }

  static Ledger decode(byte[] bytes) {
    Decoder in = new Decoder(bytes);
    Mark mark = in.mark();
    Ledger ledger = new Ledger(mark.replica());
    ledger.tick = mark.tick();
    ledger.stamp = mark.stamp();
    ledger.lastSerial = in.integer();
    ledger.lastConflictId = in.count();
    ledger.conflictCount = in.count();
    ledger.forks.addAll(in.list(() -> new Dot(in.replica(), in.count())));
    List<Knowledge> vectors = in.list(in::knowledge);
    Decoder body = new Decoder(in.bytes());
    for (int left = body.length(); left > 0; left--) {
      ledger.tables.put(body.integer(), TableLedger.read(body, () -> vectors.get(body.integer())));
    }
    return ledger;
  }
}
