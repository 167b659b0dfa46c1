package dev.tidemark.cli;

import dev.tidemark.api.RowDifference;
import dev.tidemark.api.SyncResult;
import dev.tidemark.api.TableResult;
import java.util.ArrayList;
import java.util.List;

/** A {@link SyncResult} with its totals, as {@code --json} prints it. */
record SyncSummary(
    String scope,
    long uploadedRows,
    long downloadedRows,
    long conflicts,
    long parkedRows,
    long millis,
    List<TableResult> tables,
    List<RowDifference> oneSidedRows,
    List<String> leftOut) {
  static SyncSummary of(SyncResult result) {
    return new SyncSummary(
        result.scope(),
        result.uploadedRows(),
        result.downloadedRows(),
        result.conflictCount(),
        result.parkedRows(),
        result.duration().toMillis(),
        result.tables(),
        result.oneSidedRows(),
        result.leftOut());
  }

  static String line(SyncResult result) {
    return "%s up, %s down, %s%s"
        .formatted(
            RowText.count(result.uploadedRows(), "row"),
            RowText.count(result.downloadedRows(), "row"),
            RowText.count(result.conflictCount(), "conflict"),
            result.parkedRows() == 0 ? "" : ", " + result.parkedRows() + " parked");
  }

  /** Returns what a person should look at next. */
  static List<String> hints(SyncResult result) {
    List<String> hints = new ArrayList<>();
    if (result.tables().isEmpty()) {
      hints.add("Neither database has a table. Check both URLs.");
    }
    if (result.conflictCount() > 0) {
      hints.add("The losers of conflicts are kept: see 'tidemark conflicts list URL'.");
    }
    if (result.parkedRows() > 0) {
      hints.add("Some rows could not be applied: see 'tidemark parked list URL'.");
    }
    return hints;
  }
}
