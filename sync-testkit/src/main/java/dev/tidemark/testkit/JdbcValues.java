package dev.tidemark.testkit;

import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Types;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.OffsetTime;
import java.util.Locale;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Reads values by plain JDBC, sharing no code with the providers under test. */
final class JdbcValues {
  private JdbcValues() {}

  static @Nullable Object read(ResultSet row, int column) throws SQLException {
    ResultSetMetaData columns = row.getMetaData();
    Object value =
        switch (columns.getColumnTypeName(column).toLowerCase(Locale.ROOT)) {
          case "uuid", "uniqueidentifier" -> {
            String text = row.getString(column);
            yield text == null ? null : UUID.fromString(text);
          }
          case "timestamptz", "datetimeoffset" -> row.getObject(column, OffsetDateTime.class);
          case "timetz" -> row.getObject(column, OffsetTime.class);
          default -> read(row, column, columns.getColumnType(column));
        };
    return row.wasNull() ? null : value;
  }

  private static @Nullable Object read(ResultSet row, int column, int type) throws SQLException {
    return switch (type) {
      case Types.BIT, Types.BOOLEAN -> row.getBoolean(column);
      case Types.TINYINT, Types.SMALLINT, Types.INTEGER, Types.BIGINT -> row.getLong(column);
      case Types.DECIMAL, Types.NUMERIC -> row.getObject(column);
      case Types.REAL -> row.getFloat(column);
      case Types.FLOAT, Types.DOUBLE -> row.getDouble(column);
      case Types.CHAR, Types.NCHAR -> unpadded(row.getString(column));
      case Types.BINARY, Types.VARBINARY, Types.LONGVARBINARY, Types.BLOB -> row.getBytes(column);
      case Types.DATE -> row.getObject(column, LocalDate.class);
      case Types.TIME -> row.getObject(column, LocalTime.class);
      case Types.TIME_WITH_TIMEZONE -> row.getObject(column, OffsetTime.class);
      case Types.TIMESTAMP -> row.getObject(column, LocalDateTime.class);
      case Types.TIMESTAMP_WITH_TIMEZONE -> row.getObject(column, OffsetDateTime.class);
      default -> row.getString(column);
    };
  }

  private static @Nullable String unpadded(@Nullable String text) {
    return text == null ? null : text.replaceFirst(" +\\z", "");
  }

  /** Returns a value that equals another's exactly when both mean the same in any product. */
  static @Nullable Object comparable(@Nullable Object value) {
    return switch (value) {
      case Long number -> BigDecimal.valueOf(number).stripTrailingZeros();
      case BigDecimal number -> number.stripTrailingZeros();
      case Float number -> number.doubleValue();
      case OffsetDateTime time -> time.toInstant();
      case byte[] bytes -> ByteBuffer.wrap(bytes);
      case null, default -> value;
    };
  }
}
