package dev.tidemark.api.schema;

import org.jspecify.annotations.Nullable;

/**
 * A column of a table.
 *
 * @param name its exact name
 * @param type its type
 * @param nullable whether it takes NULL
 * @param generation whether the database makes its values
 * @param expression its default, or its formula if it is computed
 */
public record Column(
    String name,
    ColumnType type,
    boolean nullable,
    Generation generation,
    @Nullable Expression expression) {

  /** Returns a column that has no default and is not generated. */
  public static Column of(String name, ColumnType type, boolean nullable) {
    return new Column(name, type, nullable, Generation.NONE, null);
  }

  /** Returns this column with another type. */
  public Column withType(ColumnType other) {
    return new Column(name, other, nullable, generation, expression);
  }

  /** Returns the kind of its values. */
  public ValueKind kind() {
    return type.kind();
  }

  /** Returns whether an insert may give it a value. */
  public boolean insertable() {
    return generation != Generation.COMPUTED && kind() != ValueKind.ROW_VERSION;
  }

  /** Returns whether an update may give it a value. */
  public boolean updatable() {
    return insertable() && generation != Generation.IDENTITY_ALWAYS;
  }
}
