package dev.tidemark.api;

import java.time.Duration;
import java.util.List;

/**
 * How two replicas differ in ways that no sync would mend. Its {@code toString} holds no keys.
 *
 * @param scope the scope's name
 * @param comparedRows how many rows were compared
 * @param differingRows how many of them differ
 * @param differences the first {@value #MOST_NAMED} of those
 * @param unsyncedRows how many more differ only because a change has not been synced yet
 * @param duration how long it took
 */
public record Verification(
    String scope,
    long comparedRows,
    long differingRows,
    List<RowDifference> differences,
    long unsyncedRows,
    Duration duration) {
  /** The most rows that a result names. */
  public static final int MOST_NAMED = 10_000;

  /** Copies the list. */
  public Verification {
    differences = List.copyOf(differences);
  }

  /** Returns whether no row differs. */
  public boolean isEqual() {
    return differingRows == 0;
  }

  @Override
  public String toString() {
    return "Verified "
        + scope
        + " in "
        + duration.toMillis()
        + " ms: "
        + differingRows
        + " of "
        + comparedRows
        + " rows differ"
        + (unsyncedRows == 0 ? "" : ", and " + unsyncedRows + " are not synced yet");
  }
}
