package dev.tidemark.api;

/**
 * What tracking one table will take. A row that nobody writes takes nothing.
 *
 * @param table the table
 * @param rows about how many rows it has
 * @param bytesPerChangedRow about what each row takes once it has been inserted, updated or deleted
 */
public record TrackingEstimate(String table, long rows, long bytesPerChangedRow) {
  /** Returns about what tracking takes once every row has been written. */
  public long bytesOnceAllChanged() {
    return rows * bytesPerChangedRow;
  }
}
