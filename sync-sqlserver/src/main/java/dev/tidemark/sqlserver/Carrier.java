package dev.tidemark.sqlserver;

import dev.tidemark.api.schema.ValueKind;
import java.sql.Types;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.util.Locale;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * The few types in which values reach the server, as parameters or in a staging table. Dates and
 * times go as ISO 8601 text, which no time zone, calendar, language or driver setting alters.
 */
enum Carrier {
  BIT(Types.BIT),
  BIGINT(Types.BIGINT),
  DECIMAL(Types.DECIMAL),
  REAL(Types.REAL),
  FLOAT(Types.DOUBLE),
  NVARCHAR(Types.NVARCHAR),
  VARBINARY(Types.VARBINARY);

  private static final DateTimeFormatter OFFSET_TIME =
      new DateTimeFormatterBuilder()
          .append(DateTimeFormatter.ISO_LOCAL_DATE_TIME)
          .appendOffset("+HH:MM", "+00:00")
          .toFormatter(Locale.ROOT);

  private final int jdbcType;

  Carrier(int jdbcType) {
    this.jdbcType = jdbcType;
  }

  static Carrier of(ValueKind kind) {
    return switch (kind) {
      case BOOLEAN -> BIT;
      case INTEGER -> BIGINT;
      case DECIMAL -> DECIMAL;
      case REAL -> REAL;
      case DOUBLE -> FLOAT;
      case BINARY, ROW_VERSION, UNSUPPORTED -> VARBINARY;
      default -> NVARCHAR;
    };
  }

  int jdbcType() {
    return jdbcType;
  }

  /** Returns the SQL type for values of at most this length, with this scale. */
  String sql(int length, int scale) {
    return switch (this) {
      case DECIMAL -> "decimal(" + NativeType.MAX_DIGITS + "," + scale + ")";
      case NVARCHAR ->
          "nvarchar("
              + (length > NativeType.MAX_CHARS ? "max" : length)
              + ") collate database_default";
      case VARBINARY -> "varbinary(" + (length > NativeType.MAX_BYTES ? "max" : length) + ")";
      default -> name().toLowerCase(Locale.ROOT);
    };
  }

  /** Returns a canonical value as the driver is given it. */
  static @Nullable Object carried(@Nullable Object value) {
    return switch (value) {
      case LocalDateTime time -> DateTimeFormatter.ISO_LOCAL_DATE_TIME.format(time);
      case OffsetDateTime time -> OFFSET_TIME.format(time);
      case LocalTime time -> DateTimeFormatter.ISO_LOCAL_TIME.format(time);
      case LocalDate date -> date.toString();
      case UUID id -> id.toString();
      case null, default -> value;
    };
  }
}
