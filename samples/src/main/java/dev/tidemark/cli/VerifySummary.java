package dev.tidemark.cli;

import dev.tidemark.api.RowDifference;
import dev.tidemark.api.Verification;
import java.util.ArrayList;
import java.util.List;

/** A {@link Verification} cut to its first differences, as {@code --json} prints it. */
record VerifySummary(
    String scope,
    long comparedRows,
    long differingRows,
    long unsyncedRows,
    long millis,
    List<RowDifference> differences) {
  static VerifySummary of(Verification found, int limit) {
    return new VerifySummary(
        found.scope(),
        found.comparedRows(),
        found.differingRows(),
        found.unsyncedRows(),
        found.duration().toMillis(),
        found.differences().stream().limit(limit).toList());
  }

  List<String> lines() {
    List<String> lines = new ArrayList<>(differences.stream().map(RowText::of).toList());
    if (differingRows > differences.size()) {
      lines.add(RowText.count(differingRows - differences.size(), "more row") + " not shown.");
    }
    return lines;
  }
}
