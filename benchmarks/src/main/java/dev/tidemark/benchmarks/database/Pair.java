package dev.tidemark.benchmarks.database;

import dev.tidemark.benchmarks.shape.Shape;
import dev.tidemark.benchmarks.shape.Table;
import java.util.List;

/**
 * A hub, which takes the host's writes, and a member, which must come to equal it.
 *
 * @param filtered whether the member gets only the rows that meet {@link Table#meetsFilter}
 */
public record Pair(
    Product product, Shape shape, boolean filtered, String hubUrl, String memberUrl) {
  /** Returns the tables, parents first. */
  public List<Table> tables() {
    return Table.allOf(shape);
  }
}
