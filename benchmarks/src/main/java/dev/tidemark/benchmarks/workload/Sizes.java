package dev.tidemark.benchmarks.workload;

import dev.tidemark.benchmarks.shape.Shape;

/**
 * How much work there is.
 *
 * @param rows rows in the table
 * @param changes writes between two syncs
 */
public record Sizes(int rows, int changes) {
  private static final int LEAST = 10;
  private static final int WARM_UP_ROWS = 100_000;

  /** Returns how many small syncs make up one figure. */
  int smallSyncs() {
    return Math.min(fewRows(), 100);
  }

  /** Returns the rows for a workload that touches few of them. */
  int fewRows() {
    return Math.max(LEAST, changes / 5);
  }

  /** Returns these sizes for each table of a shape. */
  public Sizes forShape(Shape shape) {
    return dividedBy(shape.weight() * shape.tables());
  }

  /** Returns sizes that are just enough to get the code compiled. */
  public Sizes forWarmUp() {
    return dividedBy(Math.max(1, rows / WARM_UP_ROWS));
  }

  private Sizes dividedBy(int divisor) {
    return new Sizes(Math.max(LEAST, rows / divisor), Math.max(LEAST, changes / divisor));
  }
}
