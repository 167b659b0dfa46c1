package dev.tidemark.api;

import static java.util.stream.Collectors.joining;

import dev.tidemark.api.protocol.LargeBytes;
import dev.tidemark.api.schema.Names;
import dev.tidemark.api.schema.ValueKind;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Column values by name. Immutable. A name finds its column in any letter case.
 *
 * <p>Values have the Java types that {@link ValueKind} lists, whichever database they came from:
 * every integer, for one, is a {@code Long}.
 *
 * @param columns the column names
 * @param values the values, in the same order
 */
public record Row(List<String> columns, List<@Nullable Object> values) {

  /** Copies the lists. */
  public Row {
    InvalidSettingException.check(
        columns.size() == values.size(), "A row needs one value for each column.");
    columns = List.copyOf(columns);
    List<@Nullable Object> copy = new ArrayList<>(values);
    copy.replaceAll(LargeBytes::inMemory);
    values = Collections.unmodifiableList(copy);
  }

  /** Returns the value of a column. */
  public @Nullable Object get(String column) {
    return values.get(positionOf(column));
  }

  /** Returns this row with another value in one column. */
  public Row with(String column, @Nullable Object value) {
    List<@Nullable Object> changed = new ArrayList<>(values);
    changed.set(positionOf(column), value);
    return new Row(columns, changed);
  }

  private int positionOf(String column) {
    List<String> matches = Names.matching(column, columns, name -> name);
    if (matches.size() != 1) {
      throw new InvalidSettingException(
          matches.isEmpty()
              ? "The row has no column " + column + ". Its columns are " + columns + "."
              : "Column " + column + " is ambiguous. Spell it as one of " + matches + ".");
    }
    return columns.indexOf(matches.getFirst());
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Row that
        && columns.equals(that.columns)
        && Arrays.deepEquals(values.toArray(), that.values.toArray());
  }

  @Override
  public int hashCode() {
    return 31 * columns.hashCode() + Arrays.deepHashCode(values.toArray());
  }

  @Override
  public String toString() {
    return IntStream.range(0, columns.size())
        .mapToObj(i -> columns.get(i) + "=" + display(values.get(i)))
        .collect(joining(", ", "(", ")"));
  }

  private static String display(@Nullable Object value) {
    return value instanceof byte[] bytes
        ? "0x" + HexFormat.of().formatHex(bytes)
        : String.valueOf(value);
  }
}
