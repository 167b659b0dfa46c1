package dev.tidemark.benchmarks.shape;

import java.util.List;

/** The table of a benchmark. A new shape overrides what sets it apart, and joins {@link #all}. */
public interface Shape {
  String TABLE = "item";

  static List<Shape> all() {
    return List.of(
        new Mixed(), new UuidKey(), new TextKey(), new Wide(), new LargeRows(), new ManyTables());
  }

  String name();

  default List<Column> keyColumns() {
    return List.of(Column.of("id", Kind.BIGINT));
  }

  /** Returns the key of the row with the given number. */
  default Object[] key(long row) {
    return new Object[] {row};
  }

  /** Returns the other columns. The host's updates change the first {@link Table#EDITED}. */
  default List<Column> valueColumns() {
    return List.of(
        Column.of("amount", Kind.DECIMAL),
        Column.of("changed_at", Kind.TIMESTAMP),
        Column.of("quantity", Kind.INTEGER),
        Column.of("customer_id", Kind.BIGINT),
        new Column("code", Kind.TEXT, 12),
        new Column("title", Kind.TEXT, 40),
        new Column("remark", Kind.TEXT, 80),
        Column.of("weight", Kind.DOUBLE),
        Column.of("is_open", Kind.BOOLEAN),
        Column.of("due_on", Kind.DATE));
  }

  /**
   * Returns how many such tables there are. They share the rows, and form a tree of foreign keys.
   */
  default int tables() {
    return 1;
  }

  /** Returns how many ordinary rows one of these stands for. Workloads shrink by this factor. */
  default int weight() {
    return 1;
  }
}
