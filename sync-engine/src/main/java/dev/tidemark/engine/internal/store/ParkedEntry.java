package dev.tidemark.engine.internal.store;

import dev.tidemark.api.ReplicaId;
import dev.tidemark.api.Row;
import dev.tidemark.api.protocol.Version;
import dev.tidemark.api.schema.ColumnType;
import dev.tidemark.api.schema.ValueKind;
import dev.tidemark.engine.internal.codec.Decoder;
import dev.tidemark.engine.internal.codec.Encoder;
import dev.tidemark.engine.internal.hash.RowKey;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * An incoming change that is not applied yet. Rows wait here within a pass too, which keeps memory
 * flat and lets a batch commit without them.
 *
 * @param row the values as they were sent, under this replica's column names; the key alone for a
 *     delete
 * @param sourceTypes the types that the source holds them in
 * @param keyClash whether another row here has the same key, so that children must not adopt it
 */
public record ParkedEntry(
    RowKey key,
    ReplicaId source,
    State state,
    Version version,
    boolean deleted,
    Row row,
    List<ColumnType> sourceTypes,
    String reason,
    @Nullable Row blockingRow,
    boolean keyClash,
    Retry retry,
    long parkedAt) {

  static final List<State> STATES =
      List.of(State.WAITING, State.FAILED, State.PARKED, State.DISCARDED);

  public ParkedEntry in(State next) {
    return new ParkedEntry(
        key,
        source,
        next,
        version,
        deleted,
        row,
        sourceTypes,
        reason,
        blockingRow,
        keyClash,
        retry,
        parkedAt);
  }

  /** Returns the entry with another state of its row. */
  public ParkedEntry holding(Version next, Row values, List<ColumnType> types) {
    return new ParkedEntry(
        key,
        source,
        state,
        next,
        false,
        values,
        types,
        reason,
        blockingRow,
        keyClash,
        retry,
        parkedAt);
  }

  byte[] encode() {
    Encoder out = new Encoder(256);
    out.values(key.values());
    out.count(STATES.indexOf(state));
    out.version(version);
    out.flag(deleted);
    Rows.write(out, row);
    out.list(
        sourceTypes,
        type -> {
          out.text(type.kind().name());
          out.count(type.size());
          out.signed(type.scale());
        });
    out.text(reason);
    out.optional(blockingRow, blocking -> Rows.write(out, blocking));
    out.flag(keyClash);
    out.text(retry.name());
    out.count(parkedAt);
    return out.toBytes();
  }

  static ParkedEntry decode(TrackedTable table, ReplicaId source, byte[] bytes) {
    Decoder in = new Decoder(bytes);
    return new ParkedEntry(
        table.key(in.values()),
        source,
        STATES.get(in.integer()),
        in.version(),
        in.flag(),
        Rows.read(in),
        in.list(() -> ColumnType.of(ValueKind.valueOf(in.text()), in.integer(), (int) in.signed())),
        in.text(),
        in.optional(() -> Rows.read(in)),
        in.flag(),
        Retry.valueOf(in.text()),
        in.count());
  }

  /** Which passes may try an entry again. */
  public enum Retry {
    ANY,
    /** Only those from its source, which bring the filter that it must meet. */
    OWN_SOURCE,
    /** None: its values were lost on the way, and the source must send the row again. */
    NONE
  }

  /** Where an entry stands. */
  public enum State {
    /** Waits for other rows of a pass that has not ended. */
    WAITING,
    /** Failed on its own account in a pass that has not ended. */
    FAILED,
    /** Was still failing when its pass ended. */
    PARKED,
    /** Is not tried again. It stays, so that the replica never claims to hold it. */
    DISCARDED
  }
}
