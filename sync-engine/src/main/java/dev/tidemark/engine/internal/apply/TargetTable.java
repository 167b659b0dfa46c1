package dev.tidemark.engine.internal.apply;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import dev.tidemark.api.Knowledge;
import dev.tidemark.api.Row;
import dev.tidemark.api.RowCounts;
import dev.tidemark.api.protocol.ApplyRequest;
import dev.tidemark.api.protocol.Receipt;
import dev.tidemark.api.protocol.Share;
import dev.tidemark.api.schema.Column;
import dev.tidemark.api.schema.ColumnType;
import dev.tidemark.api.schema.TableName;
import dev.tidemark.api.schema.TableSchema;
import dev.tidemark.engine.dialect.SqlTable;
import dev.tidemark.engine.internal.hash.RowKey;
import dev.tidemark.engine.internal.slice.ColumnChoice;
import dev.tidemark.engine.internal.slice.TableSlice;
import dev.tidemark.engine.internal.store.Ledger;
import dev.tidemark.engine.internal.store.ScopeView;
import dev.tidemark.engine.internal.store.TrackedTable;
import dev.tidemark.engine.value.Values;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One table that a pass writes to, and what has happened to it so far. */
final class TargetTable {
  final TrackedTable tracked;
  final SqlTable rows;
  final ApplyRequest.Table request;
  final List<String> columns;
  final List<ColumnType> sourceTypes;
  final boolean generatedKey;

  /** Whether what is stored may differ from what is written, so that it must be read back. */
  final boolean rewritesRows;

  final int[] drawnIfNull;

  /** The filter that the source's rows must meet, if it is a child. */
  final @Nullable TableSlice slice;

  /** The sets of columns that merge on their own. Empty if whole rows conflict. */
  final List<int[]> mergeGroups;

  /** Tables that refer to each other share a number, and parents have lower ones. */
  int group;

  /** What the source has seen of the table. */
  Knowledge sourceKnowledge = Knowledge.EMPTY;

  /** Whether it holds nothing but what this pass has put there, so that look-ups can be skipped. */
  boolean filling;

  /** Whether the pending log has entries of this pass's own writes. */
  boolean loggedOwnWrites;

  boolean evicted;
  boolean needsReseed;
  long received;
  long inserted;
  long updated;
  long deleted;
  long conflicts;
  final List<List<Object>> insertedKeys = new ArrayList<>();

  TargetTable(TrackedTable tracked, ApplyRequest.Table request, ScopeView view) {
    this.tracked = tracked;
    this.request = request;
    this.columns = request.selection().columns();
    this.rows = tracked.rows(columns);
    this.sourceTypes = request.sourceColumns().stream().map(Column::type).toList();
    int keySize = rows.key().size();
    this.generatedKey =
        Stream.concat(
                request.sourceColumns().stream().limit(keySize), schema().keyColumns().stream())
            .anyMatch(column -> column.generation().isIdentity());
    this.slice =
        view.schema().shares().get(name()) == Share.FEWER_ROWS ? view.slices().get(name()) : null;
    this.mergeGroups = mergeGroups(requireNonNull(view.columns().get(name())));
    this.drawnIfNull = MissingDefaults.columns(schema().columns(), request.sourceColumns());
    this.rewritesRows =
        tracked.hasHostTriggers()
            || drawnIfNull.length > 0
            || !schema().columns().stream().allMatch(Column::insertable);
  }

  private List<int[]> mergeGroups(ColumnChoice choice) {
    List<Set<String>> groups = new ArrayList<>();
    for (Column column : choice.merged() ? schema().columns() : List.<Column>of()) {
      if (column.insertable() && !schema().primaryKey().contains(column.name())) {
        groups.add(Set.of(column.name()));
      }
    }
    for (List<String> together : choice.groups()) {
      Set<String> joined = new HashSet<>();
      groups.removeIf(group -> !Collections.disjoint(group, together) && joined.addAll(group));
      groups.add(joined);
    }
    return groups.stream().map(group -> schema().positionsOf(List.copyOf(group))).toList();
  }

  Set<Integer> columnIds() {
    return columns.stream().map(tracked::columnId).collect(toSet());
  }

  TableSchema schema() {
    return rows.schema();
  }

  TableName name() {
    return tracked.name();
  }

  /** Returns the key of a row, or of the key columns that start one. */
  RowKey keyOf(@Nullable Object[] row) {
    return tracked.key(rows.key().pick(row));
  }

  Row row(@Nullable Object[] values) {
    return new Row(columns.subList(0, values.length), Arrays.asList(values));
  }

  Optional<Row> rowIfAny(@Nullable Object @Nullable [] values) {
    return values == null ? Optional.empty() : Optional.of(row(values));
  }

  Row keyRow(RowKey key) {
    return new Row(schema().primaryKey(), Arrays.asList(key.values()));
  }

  /** Returns whether two rows, or two absences, agree in every column that is not computed. */
  boolean sameContent(@Nullable Object @Nullable [] one, @Nullable Object @Nullable [] other) {
    if (one == null || other == null) {
      return one == null && other == null;
    }
    for (int i = rows.key().size(); i < one.length; i++) {
      if (!Values.same(one[i], other[i]) && schema().columns().get(i).insertable()) {
        return false;
      }
    }
    return true;
  }

  Receipt.Table receipt(Ledger ledger) {
    return new Receipt.Table(
        new RowCounts(received, inserted, updated, deleted),
        conflicts,
        ledger.of(tracked).parkedRows(),
        List.copyOf(insertedKeys));
  }
}
