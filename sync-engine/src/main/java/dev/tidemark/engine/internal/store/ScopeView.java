package dev.tidemark.engine.internal.store;

import dev.tidemark.api.RowRules;
import dev.tidemark.api.Scope;
import dev.tidemark.api.protocol.Dropped;
import dev.tidemark.api.protocol.ScopeSchema;
import dev.tidemark.api.protocol.Share;
import dev.tidemark.api.schema.TableName;
import dev.tidemark.api.schema.TableSchema;
import dev.tidemark.engine.dialect.PendingLog;
import dev.tidemark.engine.internal.slice.ColumnChoice;
import dev.tidemark.engine.internal.slice.SliceHash;
import dev.tidemark.engine.internal.slice.SliceRules;
import dev.tidemark.engine.internal.slice.TableSlice;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ThreadLocalRandom;
import java.util.stream.Stream;

/**
 * A scope as it falls on one catalog.
 *
 * @param tables the tables that can be tracked
 * @param logs their pending logs
 * @param slices the rules of the filtered tables, and of the access tables that they read
 * @param columns the columns of each table that travel
 * @param capturing whether all of them have their triggers
 */
public record ScopeView(
    ScopeSchema schema,
    List<TrackedTable> tables,
    List<PendingLog> logs,
    Map<TableName, TableSlice> slices,
    Map<TableName, ColumnChoice> columns,
    boolean capturing) {

  static ScopeView resolve(KnownSchema known, Scope scope) {
    List<String> problems = new ArrayList<>();
    FoundTables found = FoundTables.of(known, scope, problems);
    Map<TableName, RowRules> rules = new LinkedHashMap<>();
    Map<TableName, ColumnChoice> columns = new LinkedHashMap<>();
    Map<TableName, List<String>> unknownExclusions = new HashMap<>();
    Map<TableName, List<String>> droppedColumns = new HashMap<>();
    found
        .options()
        .forEach((table, wanted) -> {
          ColumnHistory history = known.history(table);
          List<String> renamed = history.successorsOf(wanted.columns().excluded());
          List<String> gone = Stream.concat(history.gone().stream(), renamed.stream()).toList();
          if (!gone.isEmpty()) {
            droppedColumns.put(table.name(), gone);
          }
          unknownExclusions.put(table.name(), ColumnChoice.unknown(history, wanted));
          problems.addAll(ColumnChoice.renamed(history, wanted));
          rules.put(table.name(), wanted.rows());
          columns.put(
              table.name(),
              ColumnChoice.of(
                  table, wanted.excludeColumns(renamed.toArray(String[]::new)), problems));
        });
    SliceRules slices = new SliceRules(known, found.options().keySet(), rules, problems);
    List<TableSchema> schemas = columns.values().stream().map(ColumnChoice::table).toList();
    problems.addAll(TableRules.problems(known.dialect(), schemas));
    List<TrackedTable> tables = new ArrayList<>();
    Map<TableName, Share> shares = new HashMap<>();
    columns.forEach((name, choice) -> {
      TableSlice slice = slices.slices().get(name);
      if (slice != null && !slice.selectsAll()) {
        shares.put(name, Share.FEWER_ROWS);
      } else if (!choice.excluded().isEmpty()) {
        shares.put(name, Share.FEWER_COLUMNS);
      }
      if (!choice.table().primaryKey().isEmpty()) {
        tables.add(
            known.table(
                name,
                CaptureNeeds.of(slices.columnsRead(name), choice.excluded(), choice.merged())));
      }
    });
    long revision = ThreadLocalRandom.current().nextLong();
    ScopeSchema schema =
        new ScopeSchema(
            revision,
            known.dialect().product(),
            known.catalog().nameCase(),
            schemas,
            found.listed(),
            problems,
            shares,
            unknownExclusions,
            new Dropped(known.droppedTables(), droppedColumns),
            true,
            0);
    boolean capturing = problems.isEmpty() && tables.stream().allMatch(known::isCapturing);
    return new ScopeView(
        schema,
        tables,
        tables.stream().map(TrackedTable::log).toList(),
        slices.slices(),
        columns,
        capturing);
  }

  /** Returns the schema, with the hash of the slice that the scope's parameters select. */
  public ScopeSchema schema(Scope scope) {
    return slices.isEmpty()
        ? schema
        : schema.withSlice(SliceHash.of(slices.values(), scope.parameters()));
  }
}
