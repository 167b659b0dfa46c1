package dev.tidemark.testkit.sqlite;

import java.math.BigDecimal;
import java.math.RoundingMode;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.OffsetTime;
import java.time.ZoneOffset;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Reads and writes values as a host does that keeps to the forms that the manual lists. */
final class SqliteValues {
  private SqliteValues() {}

  /** Returns a value as its column's type, or as it is stored if it is not of that type. */
  static @Nullable Object read(ResultSet row, int column) throws SQLException {
    Object stored = row.getObject(column);
    if (stored == null) {
      return null;
    }
    Object plain = stored instanceof Integer small ? (Object) small.longValue() : stored;
    String text = plain.toString();
    try {
      return switch (row.getMetaData().getColumnTypeName(column)) {
        case "BOOLEAN" -> text.matches("[01]") ? (Object) text.equals("1") : plain;
        case "DECIMAL", "DECIMAL_TEXT", "NUMERIC" ->
            decimal(text, row.getMetaData(), column, plain);
        case "FLOAT32" -> Float.valueOf(text);
        case "UUID" -> UUID.fromString(text);
        case "DATE" -> LocalDate.parse(text);
        case "TIME" -> LocalTime.parse(text);
        case "TIMETZ" -> OffsetTime.parse(text);
        case "TIMESTAMP", "DATETIME" -> LocalDateTime.parse(text.replace(' ', 'T'));
        case "TIMESTAMPTZ", "DATETIMEOFFSET" -> OffsetDateTime.parse(text.replace(' ', 'T'));
        default -> plain;
      };
    } catch (IllegalArgumentException | DateTimeException e) {
      return plain;
    }
  }

  // The driver also calls an expression without a type NUMERIC, if its first value is NULL.
  private static Object decimal(String text, ResultSetMetaData columns, int column, Object plain)
      throws SQLException {
    if (columns.getTableName(column).isEmpty()) {
      return plain;
    }
    BigDecimal number = new BigDecimal(text);
    return number.setScale(
        Math.max(number.scale(), columns.getScale(column)), RoundingMode.UNNECESSARY);
  }

  static @Nullable Object toStore(@Nullable Object value) {
    return switch (value) {
      case LocalTime time ->
          time.getSecond() == 0 && time.getNano() == 0 ? time + ":00" : time.toString();
      case LocalDateTime time -> time.toLocalDate() + " " + toStore(time.toLocalTime());
      case OffsetTime time -> toStore(time.toLocalTime()) + offset(time.getOffset());
      case OffsetDateTime time -> toStore(time.toLocalDateTime()) + offset(time.getOffset());
      case BigDecimal number -> number.toPlainString();
      case null, default -> value;
    };
  }

  private static String offset(ZoneOffset offset) {
    return offset.getId().replace("Z", "+00:00");
  }
}
