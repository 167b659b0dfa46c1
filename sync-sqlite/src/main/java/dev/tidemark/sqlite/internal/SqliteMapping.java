package dev.tidemark.sqlite.internal;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.tidemark.api.schema.Column;
import dev.tidemark.api.schema.TableName;
import dev.tidemark.api.schema.ValueKind;
import dev.tidemark.engine.dialect.ColumnMapping;
import dev.tidemark.engine.value.MisfitException;
import dev.tidemark.engine.value.Values;
import java.math.BigDecimal;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.ZoneOffset;
import java.time.temporal.ChronoField;
import java.time.temporal.Temporal;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * A column's values. SQLite holds anything in any column, so one that does not fit the declared
 * type is read as what it is, and a stricter database parks it.
 */
final class SqliteMapping extends ColumnMapping {
  private static final char REPLACEMENT = '\uFFFD';

  private static final Set<ValueKind> MOMENTS =
      Set.of(
          ValueKind.DATE, ValueKind.TIMESTAMP, ValueKind.TIMESTAMP_WITH_OFFSET, ValueKind.INSTANT);

  private final Affinity affinity;
  private final @Nullable StoredForm<?> form;
  private final boolean inKey;
  private final @Nullable TimeUnits units;

  /** In a key, a value is read as its kind only from a form by which it can be found again. */
  SqliteMapping(Column column, boolean inKey) {
    this(column, inKey, null);
  }

  /** Reads a column of a table, whose other values may cast doubt on one. */
  SqliteMapping(Column column, boolean inKey, @Nullable TableName table) {
    super(column);
    this.units =
        table != null && MOMENTS.contains(column.kind())
            ? new TimeUnits(table, column.name())
            : null;
    this.affinity = TypeNames.affinity(column.type());
    this.form = StoredForm.of(column.type(), affinity);
    this.inKey = inKey;
  }

  @Override
  public Object fit(Object value) throws MisfitException {
    Object fitted;
    try {
      fitted = super.fit(value);
    } catch (MisfitException e) {
      if (!isInfiniteDecimal(value) && !isUnreadableId(value) && survives(value)) {
        return value;
      }
      throw e;
    }
    if (fitted instanceof Double || fitted instanceof Float) {
      return Values.asKey(requireStorable(fitted)); // SQLite keeps no negative zero.
    }
    return requireStorable(fitted);
  }

  private boolean isInfiniteDecimal(Object value) {
    return column().kind() == ValueKind.DECIMAL && value instanceof Double;
  }

  private boolean isUnreadableId(Object value) {
    return column().kind() == ValueKind.UUID && value instanceof byte[];
  }

  private Object requireStorable(Object value) throws MisfitException {
    if (value instanceof Temporal || value instanceof UUID || survives(value)) {
      return value;
    } else if (value instanceof BigDecimal) {
      throw new MisfitException(
          "has more digits than SQLite keeps in a number (a DECIMAL_TEXT column keeps all)");
    } else if (value instanceof String text) {
      throw new MisfitException(
          Values.isWellFormed(text)
              ? "would be stored as a number (a TEXT column keeps it as it is)"
              : "holds half of a surrogate pair");
    }
    throw new MisfitException("is NaN, which SQLite stores as NULL");
  }

  private boolean survives(Object value) {
    Object stored = stored(value);
    boolean storable =
        stored instanceof Long
            || stored instanceof byte[]
            || (stored instanceof Double real && !real.isNaN())
            || (stored instanceof String text && Values.isWellFormed(text));
    return storable && Values.same(meaning(affinity.apply(stored)), value);
  }

  @Override
  public @Nullable Object read(ResultSet rows, int index) throws SQLException {
    Object stored = readStored(rows, index);
    Object value = stored == null ? null : valueOf(stored);
    if (units != null
        && stored instanceof Long number
        && value instanceof Temporal
        && units.isDoubtful(rows.getStatement().getConnection(), number)) {
      if (inKey) {
        throw units.refusalOfKey();
      }
      return number;
    }
    return value;
  }

  /** Reads a value as SQLite holds it. Text that is not Unicode is read as its bytes. */
  static @Nullable Object readStored(ResultSet rows, int index) throws SQLException {
    Object stored = rows.getObject(index);
    if (stored instanceof Integer small) {
      return small.longValue();
    } else if (stored instanceof String text && text.indexOf(REPLACEMENT) >= 0) {
      byte[] bytes = rows.getBytes(index);
      return Arrays.equals(bytes, text.getBytes(UTF_8)) ? text : bytes;
    }
    return stored;
  }

  /** Returns the value that a stored one travels as. */
  Object valueOf(Object stored) {
    Object value = meaning(stored);
    if (!inKey || form == null || isFoundAgain(value, stored)) {
      return value;
    }
    // As text, a UUID in mixed case would be taken by the other side, and never found again here.
    return value instanceof UUID && stored instanceof String text ? text.getBytes(UTF_8) : stored;
  }

  private Object meaning(Object stored) {
    if (form != null) {
      return requireNonNullElse(form.read(stored), stored);
    }
    boolean wasText = affinity == Affinity.NUMERIC && column().kind().isText();
    return wasText && stored instanceof Number ? stored.toString() : stored;
  }

  private boolean isFoundAgain(Object value, Object stored) {
    if (isFinerThanDeclared(value)) {
      return false;
    }
    return Objects.deepEquals(stored(value), stored)
        || variants(value, TimeText.offsetAtEnd(stored)).stream()
            .anyMatch(variant -> Objects.deepEquals(affinity.apply(variant), stored));
  }

  private boolean isFinerThanDeclared(Object value) {
    return column().kind().hasFraction()
        && value instanceof Temporal time
        && time.get(ChronoField.NANO_OF_SECOND) % Math.pow(10, 9 - column().type().scale()) != 0;
  }

  @Override
  public void bind(PreparedStatement statement, int index, @Nullable Object value)
      throws SQLException {
    statement.setObject(index, value == null ? null : stored(value));
  }

  /** Returns the form in which a sync stores a value. */
  Object stored(Object value) {
    if (form == null) {
      return value;
    }
    boolean anyScale = inKey && column().type().size() == 0;
    return form.writeAny(anyScale && value instanceof BigDecimal ? Values.asKey(value) : value);
  }

  /** Returns whether one value may be stored in several ways. */
  boolean hasVariants() {
    return form != null;
  }

  /** Returns whether a value may be the bytes of text that could not be read as anything else. */
  boolean mayBeText(@Nullable Object value) {
    return value instanceof byte[] && column().kind() != ValueKind.BINARY;
  }

  /** Returns the forms in which the column may hold a value. */
  List<Object> variants(Object value, Set<ZoneOffset> offsets) {
    return form == null ? List.of(value) : form.variantsOfAny(value, offsets);
  }
}
