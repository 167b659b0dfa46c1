package dev.tidemark.api;

import static java.util.stream.Collectors.joining;

import dev.tidemark.api.schema.Names;
import java.time.Duration;
import java.util.List;
import java.util.function.ToLongFunction;

/**
 * What a sync did. Its {@code toString} is a small table, without row values.
 *
 * @param scope the scope's name
 * @param tables every table of the scope
 * @param oneSidedRows where both sides had rows and no common history, the rows that only one of
 *     them had, which have been copied to the other; {@value Verification#MOST_NAMED} at most
 * @param leftOut the tables and columns that only one side has and that were not synced, in words
 * @param duration how long the sync took
 */
public record SyncResult(
    String scope,
    List<TableResult> tables,
    List<RowDifference> oneSidedRows,
    List<String> leftOut,
    Duration duration) {

  /** Copies the lists. */
  public SyncResult {
    tables = List.copyOf(tables);
    oneSidedRows = List.copyOf(oneSidedRows);
    leftOut = List.copyOf(leftOut);
  }

  /** Returns the number of rows inserted, updated or deleted at the remote side. */
  public long uploadedRows() {
    return sum(table -> table.uploaded().written());
  }

  /** Returns the number of rows inserted, updated or deleted at the local side. */
  public long downloadedRows() {
    return sum(table -> table.downloaded().written());
  }

  /** Returns the number of rows that travelled either way, those that changed nothing included. */
  public long sentRows() {
    return sum(table -> table.uploaded().received() + table.downloaded().received());
  }

  /** Returns the number of conflicts settled. Their losers are in the providers' conflict logs. */
  public long conflictCount() {
    return sum(TableResult::conflicts);
  }

  /** Returns the number of the scope's rows that are parked after the sync, on either side. */
  public long parkedRows() {
    return sum(TableResult::parkedRows);
  }

  /** Returns the result of one table, named in any letter case. */
  public TableResult table(String name) {
    return Names.only(name, tables, TableResult::table);
  }

  private long sum(ToLongFunction<TableResult> count) {
    return tables.stream().mapToLong(count).sum();
  }

  @Override
  public String toString() {
    String oneSided =
        oneSidedRows.isEmpty()
            ? ""
            : "%n  %d rows were on one side only, and have been copied."
                .formatted(oneSidedRows.size());
    return counts() + oneSided + leftOut.stream().map("%n  %s"::formatted).collect(joining());
  }

  private String counts() {
    List<TableResult> active = tables.stream().filter(SyncResult::isActive).toList();
    String title = "Synced " + scope + " in " + duration.toMillis() + " ms";
    if (active.isEmpty()) {
      return title + ": no changes";
    }
    int width = active.stream().mapToInt(table -> table.table().length()).reduce(5, Math::max);
    String line = "%n  %-" + width + "s %10s %10s %10s %10s";
    StringBuilder text = new StringBuilder(title);
    text.append(line.formatted("table", "uploaded", "downloaded", "conflicts", "parked"));
    for (TableResult table : active) {
      text.append(
          line.formatted(
              table.table(),
              table.uploaded().written(),
              table.downloaded().written(),
              table.conflicts(),
              table.parkedRows()));
    }
    if (active.size() > 1) {
      text.append(
          line.formatted("total", uploadedRows(), downloadedRows(), conflictCount(), parkedRows()));
    }
    return text.toString();
  }

  private static boolean isActive(TableResult table) {
    long written = table.uploaded().written() + table.downloaded().written();
    return written + table.conflicts() + table.parkedRows() > 0;
  }
}
