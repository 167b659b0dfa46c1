package dev.tidemark.benchmarks.shape;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The rows and the plain SQL of one table of a shape. A row holds its key first. */
public record Table(
    Shape shape, String name, @Nullable Table parent, List<Column> key, List<Column> values) {
  /** How many of the value columns the host's update sets. */
  public static final int EDITED = 2;

  static final Column REFERENCE = Column.of("parent_id", Kind.BIGINT);

  /** Returns the tables of a shape, parents first. */
  public static List<Table> allOf(Shape shape) {
    List<Table> tables = new ArrayList<>();
    for (int i = 0; i < shape.tables(); i++) {
      String name = i == 0 ? Shape.TABLE : Shape.TABLE + i;
      Table parent = i == 0 ? null : tables.get((i - 1) / 2);
      tables.add(new Table(shape, name, parent, shape.keyColumns(), shape.valueColumns()));
    }
    return tables;
  }

  /** Returns a table of the same columns, in which a floor sets rows aside. */
  public Table spare() {
    return new Table(shape, "spare_" + name, null, key, values);
  }

  /**
   * Returns the column that is true in the half of the rows that a filtered member gets. No update
   * changes it.
   */
  public Column filtered() {
    return values.stream()
        .filter(column -> column.kind() == Kind.BOOLEAN)
        .findFirst()
        .orElseThrow();
  }

  public boolean meetsFilter(long number) {
    return (Boolean) row(number, 0)[key.size() + values.indexOf(filtered())];
  }

  public List<Column> columns() {
    return Stream.concat(key.stream(), values.stream()).toList();
  }

  /** Returns a row, always the same one for a number and a revision. */
  public Object[] row(long number, int revision) {
    SplittableRandom random = new SplittableRandom(~number ^ ((long) revision << 40));
    Object[] row = Arrays.copyOf(shape.key(number), key.size() + values.size());
    for (int i = 0; i < values.size(); i++) {
      row[key.size() + i] = values.get(i).draw(random);
    }
    if (shape.tables() > 1) {
      row[row.length - 1] = number;
    }
    return row;
  }

  /** Returns the parameters of {@link #update} for the first so many value columns of a row. */
  public Object[] updateParameters(Object[] row, int columns) {
    Object[] parameters = Arrays.copyOfRange(row, key.size(), key.size() + columns + key.size());
    System.arraycopy(row, 0, parameters, columns, key.size());
    return parameters;
  }

  /**
   * Returns what creates the table.
   *
   * @param strict whether it refuses the rows that {@link #spoil} makes
   */
  public String[] create(Function<Column, String> type, boolean strict) {
    String start =
        "CREATE TABLE %s (%s, %s, PRIMARY KEY (%s)%s"
            .formatted(
                name,
                list(key, column -> column.name() + " " + type.apply(column) + " NOT NULL"),
                list(values, column -> column.name() + " " + type.apply(column)),
                list(key, Column::name),
                strict ? ", CHECK (" + values.getFirst().name() + " >= 0)" : "");
    if (parent == null) {
      return new String[] {start + ")"};
    }
    return new String[] {
      "%s, FOREIGN KEY (%s) REFERENCES %s (%s))"
          .formatted(start, REFERENCE.name(), parent.name, list(key, Column::name)),
      "CREATE INDEX %s_parent ON %1$s (%s)".formatted(name, REFERENCE.name())
    };
  }

  /** Returns the update that makes one row unfit for a strict table. */
  public String spoil() {
    return "UPDATE " + name + " SET " + values.getFirst().name() + " = -1" + whereKey();
  }

  /** Returns the query of all rows, or of those that a filtered member gets. */
  public String select(boolean slice) {
    // Not every database has a literal for true.
    return selectAll() + (slice ? " WHERE CAST(" + filtered().name() + " AS INT) = 1" : "");
  }

  public String selectAll() {
    return "SELECT " + list(columns(), Column::name) + " FROM " + name;
  }

  public String selectOne() {
    return selectAll() + whereKey();
  }

  public String insert(int rows) {
    String row = "(" + list(columns(), column -> "?") + ")";
    return "INSERT INTO %s (%s) VALUES %s"
        .formatted(
            name, list(columns(), Column::name), String.join(", ", Collections.nCopies(rows, row)));
  }

  public String insertKey() {
    return "INSERT INTO %s (%s) VALUES (%s)"
        .formatted(name, list(key, Column::name), list(key, column -> "?"));
  }

  /** Returns the update of the first so many value columns. */
  public String update(int columns) {
    return "UPDATE "
        + name
        + " SET "
        + list(values.subList(0, columns), column -> column.name() + " = ?")
        + whereKey();
  }

  public String delete() {
    return "DELETE FROM " + name + whereKey();
  }

  /** Returns the condition that the table's key equals that of another table. */
  public String sameKeyAs(String other) {
    return key.stream()
        .map(column -> "%s.%s = %s.%2$s".formatted(name, column.name(), other))
        .collect(joining(" AND "));
  }

  public static String list(List<Column> columns, Function<Column, String> text) {
    return columns.stream().map(text).collect(joining(", "));
  }

  private String whereKey() {
    return key.stream()
        .map(column -> column.name() + " = ?")
        .collect(joining(" AND ", " WHERE ", ""));
  }
}
