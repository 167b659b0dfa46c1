package dev.tidemark.postgresql;

import dev.tidemark.api.schema.Column;
import dev.tidemark.api.schema.ValueKind;
import dev.tidemark.engine.dialect.ColumnMapping;
import dev.tidemark.engine.value.Conversions;
import dev.tidemark.engine.value.MisfitException;
import dev.tidemark.engine.value.Values;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.OffsetTime;
import java.util.HexFormat;
import java.util.regex.Pattern;
import org.jooq.Field;
import org.jooq.impl.DSL;
import org.jspecify.annotations.Nullable;

/** Moves one column's values exactly, whatever the settings of the session and the driver. */
final class PostgresMapping extends ColumnMapping {
  static final int MAX_WHOLE_DIGITS = 131_072;
  static final int MAX_SCALE = 16_383;

  private static final Pattern SAME_TEXT_IN_ANY_SESSION =
      Pattern.compile(
          "tsvector|(text|character varying|smallint|integer|bigint|numeric|boolean|uuid)\\[]");

  private final Declaration declaration;
  private final String type;

  PostgresMapping(Column column) {
    super(column);
    this.declaration = Declaration.of(column.type());
    this.type = declaration.unlimited();
  }

  Declaration declaration() {
    return declaration;
  }

  /** Returns the column's type without its limits. */
  String type() {
    return type;
  }

  @Override
  public Object fit(Object value) throws MisfitException {
    if (isEndOfDay(value)) {
      return value;
    }
    Object fitted = Conversions.fit(value, column().type());
    if (fitted instanceof String text) {
      checkText(text);
      return type.equals("jsonb") ? Jsonb.normalised(text) : text;
    } else if (fitted instanceof BigDecimal number) {
      return numeric(number);
    } else if (fitted instanceof Double number && !holds(number)) {
      throw new MisfitException("is not a finite number");
    } else if (!Times.inRange(fitted)) {
      throw new MisfitException("is out of range");
    }
    return fitted;
  }

  /** 24:00 must not be cut to the microsecond before it. */
  private boolean isEndOfDay(Object value) {
    return switch (column().kind()) {
      case TIME -> LocalTime.MAX.equals(value);
      case TIME_WITH_OFFSET ->
          value instanceof OffsetTime time
              && time.toLocalTime().equals(LocalTime.MAX)
              && Times.inRange(time);
      default -> false;
    };
  }

  private boolean holds(Double number) {
    return column().kind() != ValueKind.DECIMAL
        || column().type().size() == 0
        || (number.isNaN() && !type.equals("money"));
  }

  static void checkText(String text) throws MisfitException {
    if (text.indexOf(0) >= 0) {
      throw new MisfitException("holds the character U+0000");
    } else if (!Values.isWellFormed(text)) {
      throw new MisfitException("holds half of a surrogate pair");
    }
  }

  /** Returns a number as {@code numeric} gives it back. */
  static BigDecimal numeric(BigDecimal number) throws MisfitException {
    if (number.signum() != 0 && (long) number.precision() - number.scale() > MAX_WHOLE_DIGITS) {
      throw new MisfitException("has too many digits before the point");
    } else if (number.scale() > MAX_SCALE) {
      throw new MisfitException("has too many digits after the point");
    }
    return number.scale() < 0 ? number.setScale(0) : number;
  }

  @Override
  public Field<?> selected(Field<Object> field) {
    String template =
        switch (column().kind()) {
          case DATE -> "date_send({0})";
          case TIME -> "time_send({0})";
          case TIME_WITH_OFFSET -> "timetz_send({0})";
          case TIMESTAMP -> "timestamp_send({0})";
          case TIMESTAMP_WITH_OFFSET, INSTANT -> "timestamptz_send({0})";
          case DECIMAL -> "{0}::numeric";
          case XML -> "{0}::text";
          case OTHER ->
              declaration.isEnum() || SAME_TEXT_IN_ANY_SESSION.matcher(type).matches()
                  ? "{0}::text"
                  : PostgresDdl.TEXT_OF + "({0})";
          default -> "{0}";
        };
    return DSL.field(template, field);
  }

  @Override
  public @Nullable Object read(ResultSet rows, int index) throws SQLException {
    ValueKind kind = column().kind();
    if (kind == ValueKind.DECIMAL) {
      return rows.getObject(index); // A Double for NaN and the infinities.
    } else if (kind != ValueKind.DATE && !kind.hasFraction()) {
      return super.read(rows, index);
    }
    byte[] stored = rows.getBytes(index);
    if (stored == null) {
      return null;
    }
    ByteBuffer bytes = ByteBuffer.wrap(stored);
    return switch (kind) {
      case DATE -> Times.date(bytes.getInt());
      case TIME -> Times.time(bytes.getLong());
      case TIME_WITH_OFFSET -> Times.time(bytes.getLong(), bytes.getInt());
      case TIMESTAMP -> Times.timestamp(bytes.getLong());
      default -> Times.instant(bytes.getLong());
    };
  }

  /** Returns the type in which values are bound: the driver sends these three without parsing. */
  String boundType() {
    return switch (column().kind()) {
      case INTEGER -> "int8";
      case BINARY -> "bytea";
      default -> "text";
    };
  }

  /** Returns what makes a value of the column's type out of one of the {@link #boundType}. */
  Field<Object> fromBound(Field<Object> bound) {
    if (!boundType().equals("text")) {
      return bound;
    }
    // Money reads text by the rules of the session's locale, and a number by none.
    return DSL.field("{0}::{1}", bound, DSL.raw(type.equals("money") ? "numeric::money" : type));
  }

  /** Returns a value in the {@link #boundType}. */
  @Nullable Object toBound(@Nullable Object value) {
    return value == null || !boundType().equals("text") ? value : text(value);
  }

  @Override
  public Field<Object> placeholder() {
    return fromBound(DSL.field("?::" + boundType()));
  }

  @Override
  public void bind(PreparedStatement statement, int index, @Nullable Object value)
      throws SQLException {
    statement.setObject(index, toBound(value));
  }

  /** Returns a value as its type reads it from text. */
  static String text(Object value) {
    return switch (value) {
      case LocalDate date -> Times.text(date);
      case LocalDateTime time -> Times.text(time, "");
      case OffsetDateTime time -> Times.text(time.toLocalDateTime(), time.getOffset().getId());
      case LocalTime time -> Times.text(time);
      case OffsetTime time -> Times.text(time.toLocalTime()) + time.getOffset().getId();
      case byte[] bytes -> "\\x" + HexFormat.of().formatHex(bytes);
      default -> value.toString();
    };
  }
}
