package dev.tidemark.engine.value;

import dev.tidemark.api.protocol.LargeBytes;
import dev.tidemark.api.schema.ColumnType;
import dev.tidemark.api.schema.ValueKind;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.OffsetTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoField;
import java.time.temporal.Temporal;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.regex.Pattern;

/** Turns a value into what a column holds, exactly or not at all. */
public final class Conversions {
  private static final Pattern UUID_TEXT =
      Pattern.compile("\\p{XDigit}{8}(-\\p{XDigit}{4}){3}-\\p{XDigit}{12}");

  private static final List<ValueKind> COARSEST_FIRST =
      List.of(ValueKind.REAL, ValueKind.DOUBLE, ValueKind.UUID, ValueKind.CHAR);

  private Conversions() {}

  /** Returns whether columns of these kinds can exchange values at all. */
  public static boolean possible(ValueKind one, ValueKind other) {
    return family(one) == family(other);
  }

  private static ValueKind family(ValueKind kind) {
    return switch (kind) {
      case BOOLEAN, INTEGER, DECIMAL, REAL, DOUBLE -> ValueKind.DECIMAL;
      case CHAR, TEXT, JSON, XML, OTHER, UUID -> ValueKind.TEXT;
      case DATE, TIMESTAMP -> ValueKind.TIMESTAMP;
      case TIMESTAMP_WITH_OFFSET, INSTANT -> ValueKind.INSTANT;
      default -> kind;
    };
  }

  /** Returns a type in which the values of two columns are equal if a sync would leave them so. */
  public static ColumnType common(ColumnType one, ColumnType other) {
    Set<ValueKind> kinds = EnumSet.of(one.kind(), other.kind());
    ValueKind kind =
        kinds.size() == 1
            ? one.kind()
            : COARSEST_FIRST.stream()
                .filter(kinds::contains)
                .findFirst()
                .orElse(family(one.kind()));
    if (!kind.hasFraction()) {
      return ColumnType.of(kind);
    }
    return ColumnType.of(
        kind,
        one.size() == 300 || other.size() == 300 ? 300 : 0,
        Math.min(digits(one), digits(other)));
  }

  // A time of day is never cut off to fit a date, so a date limits nothing.
  private static int digits(ColumnType type) {
    return type.kind().hasFraction() ? type.scale() : 9;
  }

  /**
   * Returns the value as a column of this type holds it. Only a fraction of a second, the offset of
   * an instant and the padding of a CHAR may be given up.
   */
  public static Object fit(Object value, ColumnType type) throws MisfitException {
    return switch (type.kind()) {
      case BOOLEAN -> Numbers.toBoolean(value);
      case INTEGER -> Numbers.toInteger(value, type.size());
      case DECIMAL -> Numbers.toDecimal(value, type);
      case REAL -> Numbers.toReal(value);
      case DOUBLE -> Numbers.toDouble(value);
      case CHAR -> limited(unpadded(text(value)), type.size());
      case TEXT -> limited(text(value), type.size());
      case JSON, XML, OTHER -> text(value);
      case BINARY -> bytes(value, type.size());
      case UUID -> uuid(value);
      case DATE -> date(value);
      case TIME -> cut(as(LocalTime.class, value), type.scale());
      case TIME_WITH_OFFSET -> cut(as(OffsetTime.class, value), type.scale());
      case TIMESTAMP ->
          type.size() == 300 ? cutTo300ths(timestamp(value)) : cut(timestamp(value), type.scale());
      case TIMESTAMP_WITH_OFFSET -> cut(as(OffsetDateTime.class, value), type.scale());
      case INSTANT -> cut(atUtc(as(OffsetDateTime.class, value)), type.scale());
      case ROW_VERSION, UNSUPPORTED -> throw mismatch(value);
    };
  }

  /** Returns text without the trailing spaces with which a CHAR column pads it. */
  public static String unpadded(String text) {
    int end = text.length();
    while (end > 0 && text.charAt(end - 1) == ' ') {
      end--;
    }
    return text.substring(0, end);
  }

  /** Returns the same instant at UTC. The extremes, which stand for infinity, stay as they are. */
  public static OffsetDateTime atUtc(OffsetDateTime time) {
    return isInfinite(time) ? time : time.withOffsetSameInstant(ZoneOffset.UTC);
  }

  private static boolean isInfinite(Object time) {
    return time.equals(OffsetDateTime.MAX)
        || time.equals(OffsetDateTime.MIN)
        || time.equals(LocalDateTime.MAX);
  }

  private static String text(Object value) throws MisfitException {
    return value instanceof UUID ? value.toString() : as(String.class, value);
  }

  private static String limited(String text, int size) throws MisfitException {
    if (size > 0 && text.length() > size && text.codePointCount(0, text.length()) > size) {
      throw new MisfitException("is " + text.codePointCount(0, text.length()) + " characters long");
    }
    return text;
  }

  private static byte[] bytes(Object value, int size) throws MisfitException {
    byte[] bytes = value instanceof LargeBytes large ? large.bytes() : as(byte[].class, value);
    if (size > 0 && bytes.length > size) {
      throw new MisfitException("is " + bytes.length + " bytes long");
    }
    return bytes;
  }

  private static UUID uuid(Object value) throws MisfitException {
    return value instanceof String text && UUID_TEXT.matcher(text).matches()
        ? UUID.fromString(text)
        : as(UUID.class, value);
  }

  private static LocalDate date(Object value) throws MisfitException {
    return value instanceof LocalDateTime time && time.toLocalTime().equals(LocalTime.MIDNIGHT)
        ? time.toLocalDate()
        : as(LocalDate.class, value);
  }

  private static LocalDateTime timestamp(Object value) throws MisfitException {
    return value instanceof LocalDate date ? date.atStartOfDay() : as(LocalDateTime.class, value);
  }

  // 300ths of a second read as milliseconds that end in 0, 3 or 7.
  private static LocalDateTime cutTo300ths(LocalDateTime time) {
    int millis = time.get(ChronoField.MILLI_OF_SECOND);
    int last = millis % 10;
    return time.withNano((millis - last + (last >= 7 ? 7 : last >= 3 ? 3 : 0)) * 1_000_000);
  }

  // Cut, never rounded: rounding can carry into the next day or year.
  private static Temporal cut(Temporal time, int digits) {
    int unit = 1;
    for (int i = digits; i < 9; i++) {
      unit *= 10;
    }
    int nanos = time.get(ChronoField.NANO_OF_SECOND);
    return nanos % unit == 0 || isInfinite(time)
        ? time
        : time.with(ChronoField.NANO_OF_SECOND, nanos - nanos % unit);
  }

  private static <T> T as(Class<T> type, Object value) throws MisfitException {
    if (!type.isInstance(value)) {
      throw mismatch(value);
    }
    return type.cast(value);
  }

  static MisfitException mismatch(Object value) {
    return new MisfitException("is of another type (" + value.getClass().getSimpleName() + ")");
  }
}
