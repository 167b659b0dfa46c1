package dev.tidemark.benchmarks.shape;

import java.util.ArrayList;
import java.util.List;

/** Fifty tables, in which each row refers to the row with its own number in the table above. */
final class ManyTables implements Shape {
  @Override
  public String name() {
    return "many-tables";
  }

  @Override
  public List<Column> valueColumns() {
    List<Column> columns = new ArrayList<>(Shape.super.valueColumns());
    columns.add(Table.REFERENCE);
    return columns;
  }

  @Override
  public int tables() {
    return 50;
  }
}
