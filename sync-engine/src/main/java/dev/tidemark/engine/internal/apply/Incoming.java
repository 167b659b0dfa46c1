package dev.tidemark.engine.internal.apply;

import dev.tidemark.api.ReplicaId;
import dev.tidemark.api.protocol.Change;
import dev.tidemark.api.protocol.Version;
import dev.tidemark.api.schema.ColumnType;
import dev.tidemark.api.schema.Expression;
import dev.tidemark.engine.internal.store.ParkedEntry;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A change as it was sent. */
final class Incoming {
  private Version version;
  private final boolean deleted;
  private final @Nullable Object[] values;
  private final List<ColumnType> sourceTypes;
  private final ReplicaId source;
  private final @Nullable ParkedEntry parkedAs;
  private final @Nullable String fault;

  private Incoming(
      Version version,
      boolean deleted,
      @Nullable Object[] values,
      List<ColumnType> sourceTypes,
      ReplicaId source,
      @Nullable ParkedEntry parkedAs,
      @Nullable String fault) {
    this.fault = fault;
    this.version = version;
    this.deleted = deleted;
    this.values = values;
    this.sourceTypes = sourceTypes;
    this.source = source;
    this.parkedAs = parkedAs;
  }

  Version version() {
    return version;
  }

  void restate(Version believed) {
    version = believed;
  }

  boolean deleted() {
    return deleted;
  }

  /** Returns the values in the order of the target's columns, or the key alone for a delete. */
  @Nullable Object[] values() {
    return values;
  }

  List<ColumnType> sourceTypes() {
    return sourceTypes;
  }

  ReplicaId source() {
    return source;
  }

  @Nullable String fault() {
    return fault;
  }

  /** Returns its entry, if it is being tried again. */
  @Nullable ParkedEntry parkedAs() {
    return parkedAs;
  }

  static Incoming of(Change change, TargetTable table, ReplicaId source) {
    return new Incoming(
        change.version(),
        change.deleted(),
        change.values().toArray(),
        table.sourceTypes,
        source,
        null,
        change.fault());
  }

  static Incoming of(ParkedEntry entry, TargetTable table) {
    List<String> columns =
        entry.deleted() ? table.columns.subList(0, table.rows.key().size()) : table.columns;
    @Nullable Object[] values = new Object[columns.size()];
    List<ColumnType> types = new ArrayList<>();
    for (int i = 0; i < values.length; i++) {
      int position = entry.row().columns().indexOf(columns.get(i));
      Expression fallback = table.schema().columns().get(i).expression();
      values[i] =
          position < 0
              ? (fallback == null ? null : fallback.constant())
              : entry.row().values().get(position);
      types.add(position < 0 ? ColumnType.UNSETTLED : entry.sourceTypes().get(position));
    }
    return new Incoming(
        entry.version(), entry.deleted(), values, types, entry.source(), entry, null);
  }
}
