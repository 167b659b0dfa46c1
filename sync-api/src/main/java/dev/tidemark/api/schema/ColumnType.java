package dev.tidemark.api.schema;

/**
 * A column's type in terms that every provider shares.
 *
 * @param kind the kind of value
 * @param size the most bits, digits, characters or bytes, or 0 for no limit; for a timestamp, 300
 *     if it counts 300ths of a second
 * @param scale digits after the point, of a decimal with a size or of a second
 * @param declaration the type in its own database's SQL, for a table created on the same product;
 *     empty if there is none
 */
public record ColumnType(ValueKind kind, int size, int scale, String declaration) {

  /**
   * Stands for the type of a source's column whose values have not been synced yet. They go into a
   * row that is inserted, and replace nothing in one that is there.
   */
  public static final ColumnType UNSETTLED = of(ValueKind.UNSUPPORTED);

  /** Returns a type without limits or a declaration. */
  public static ColumnType of(ValueKind kind) {
    return of(kind, 0, 0);
  }

  /** Returns a type without a declaration. */
  public static ColumnType of(ValueKind kind, int size, int scale) {
    return new ColumnType(kind, size, scale, "");
  }

  @Override
  public String toString() {
    return declaration.isEmpty() ? kind + (size == 0 ? "" : "(" + size + ")") : declaration;
  }
}
