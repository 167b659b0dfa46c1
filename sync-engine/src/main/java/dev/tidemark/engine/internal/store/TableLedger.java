package dev.tidemark.engine.internal.store;

import dev.tidemark.api.Knowledge;
import dev.tidemark.api.ReplicaId;
import dev.tidemark.api.SyncBusyException;
import dev.tidemark.api.protocol.KeyRange;
import dev.tidemark.api.protocol.TableState;
import dev.tidemark.api.schema.TableName;
import dev.tidemark.engine.internal.codec.Decoder;
import dev.tidemark.engine.internal.codec.Encoder;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A ledger's entry for one table. {@link TableState} explains the fields that it shares. */
public final class TableLedger {
  public final TableName name;

  /** Differs each time the table is provisioned, so that old cursors do not apply to it. */
  public final int serial;

  public long keySignature;
  public final Set<String> scopes = new LinkedHashSet<>();

  /** What it has seen of other replicas. It stands still while any of its rows is parked. */
  public Knowledge knowledge = Knowledge.EMPTY;

  public Knowledge forgotten = Knowledge.EMPTY;
  public Knowledge baseline = Knowledge.EMPTY;
  public long baselineTick;
  public boolean baselineShared;
  public long changedTick;
  public long forgottenTick;
  public long droppedTick;
  public boolean hasReceived;

  /** The ids of the columns that every pass has carried. Empty before the first. */
  public final Set<Integer> syncedColumns = new LinkedHashSet<>();

  /** The ids of columns that it has fetched from a member. A parent may still hold other values. */
  public final Set<Integer> gatheredColumns = new LinkedHashSet<>();

  /** The replica from which it has last fetched columns. */
  public @Nullable ReplicaId columnSource;

  /** The ids of all columns that members have uploaded. A peer's are given by their places here. */
  final List<Integer> uploadedColumns = new ArrayList<>();

  /** Whether it has held only a slice, and so may lack rows that it has seen. */
  public boolean partial;

  /** A scope that has brought it all of a parent's rows, if any. */
  public String wholeScope = "";

  /** The generated keys that it draws from, if another replica has granted some. */
  public @Nullable KeyRange keyRange;

  /**
   * Whether it asks for no range, because it has granted ranges from its counter or cannot use one.
   */
  public boolean keepsOwnCounter;

  /** The migration that has lifted its tracking, or 0. */
  public long liftedBy;

  /** Whether the copy of its rows, by which that migration's writes are found, is whole. */
  public boolean copied;

  /** Whether its tracking is gone with the table or its key. If it comes back, it starts afresh. */
  public boolean released;

  /**
   * Whether every row is to count as changed, since a column has been emptied past the triggers.
   */
  public boolean touchesAll;

  /** Whether a restore may have brought back rows whose deletes a child has purged since. */
  public boolean mayHoldPurgedRows;

  private final Map<ParkedEntry.State, Long> parked = new EnumMap<>(ParkedEntry.State.class);

  TableLedger(TableName name, int serial, long keySignature) {
    this.name = name;
    this.serial = serial;
    this.keySignature = keySignature;
  }

  /** Returns whether its tracking is in place, as far as the ledger tells. */
  public boolean isTracked() {
    return liftedBy == 0 && !released;
  }

  /** Has filtered members compare their keys, since not all moves between slices are known. */
  public void forgetMoves(Transaction tx) {
    forgottenTick = tx.dot().tick();
    changedTick = forgottenTick;
    tx.noteAuthored();
  }

  public void release() {
    released = true;
    parked.clear();
  }

  public void checkNotLifted() {
    if (liftedBy != 0) {
      throw new SyncBusyException(
          "Table "
              + name
              + " is being migrated. Try again once that has ended. If it has failed, call migrate again, or restoreTracking.",
          null,
          false);
    }
  }

  public long parked(ParkedEntry.State state) {
    return parked.getOrDefault(state, 0L);
  }

  public Set<Integer> syncedOrGathered() {
    Set<Integer> both = new LinkedHashSet<>(syncedColumns);
    both.addAll(gatheredColumns);
    return both;
  }

  /**
   * Returns the columns to gather from a member. One that downloads offers its values when it
   * fetches a column, so any one member's will do. One that only uploads has no other way.
   */
  public Set<String> ungathered(TrackedTable table, Peer asSource, Peer asReader) {
    Set<Integer> uploaded = asReader.cursor(this) == 0 ? asSource.uploadedColumns(this) : Set.of();
    return table.columnsBesides(uploaded.isEmpty() ? syncedOrGathered() : uploaded);
  }

  /** Returns the number of parked rows that are still to be tried. */
  public long parkedRows() {
    return parked.isEmpty()
        ? 0
        : parked.values().stream().mapToLong(rows -> rows).sum()
            - parked(ParkedEntry.State.DISCARDED);
  }

  /** Returns whether some row that was sent here is not held, discarded ones included. */
  public boolean lacksSentRows() {
    return !parked.isEmpty();
  }

  void countParked(ParkedEntry.State state, long change) {
    parked.merge(state, change, Long::sum);
    parked.remove(state, 0L);
  }

  void write(Encoder out, Consumer<Knowledge> vector) {
    out.text(name.schema());
    out.text(name.name());
    out.count(serial);
    out.fixed(keySignature);
    out.list(scopes, out::text);
    vector.accept(knowledge);
    vector.accept(forgotten);
    vector.accept(baseline);
    out.count(baselineTick);
    out.flag(baselineShared);
    out.count(changedTick);
    out.flag(hasReceived);
    out.count(forgottenTick);
    out.count(droppedTick);
    out.list(syncedColumns, id -> out.count(id));
    out.list(gatheredColumns, id -> out.count(id));
    out.optional(columnSource, out::replica);
    out.list(uploadedColumns, id -> out.count(id));
    out.flag(partial);
    out.text(wholeScope);
    out.optional(
        keyRange,
        range -> {
          out.signed(range.first());
          out.count(range.count());
        });
    out.flag(keepsOwnCounter);
    out.signed(liftedBy);
    out.flag(copied);
    out.flag(released);
    out.flag(touchesAll);
    out.flag(mayHoldPurgedRows);
    ParkedEntry.STATES.forEach(state -> out.count(parked(state)));
  }

  static TableLedger read(Decoder in, Supplier<Knowledge> vector) {
    TableLedger table =
        new TableLedger(new TableName(in.text(), in.text()), in.integer(), in.fixed());
    table.scopes.addAll(in.list(in::text));
    table.knowledge = vector.get();
    table.forgotten = vector.get();
    table.baseline = vector.get();
    table.baselineTick = in.count();
    table.baselineShared = in.flag();
    table.changedTick = in.count();
    table.hasReceived = in.flag();
    table.forgottenTick = in.count();
    table.droppedTick = in.count();
    table.syncedColumns.addAll(in.list(in::integer));
    table.gatheredColumns.addAll(in.list(in::integer));
    table.columnSource = in.optional(in::replica);
    table.uploadedColumns.addAll(in.list(in::integer));
    table.partial = in.flag();
    table.wholeScope = in.text();
    table.keyRange = in.optional(() -> new KeyRange(in.signed(), in.count()));
    table.keepsOwnCounter = in.flag();
    table.liftedBy = in.signed();
    table.copied = in.flag();
    table.released = in.flag();
    table.touchesAll = in.flag();
    table.mayHoldPurgedRows = in.flag();
    ParkedEntry.STATES.forEach(state -> table.countParked(state, in.count()));
    return table;
  }
}
