package dev.tidemark.postgresql;

import static java.time.ZoneOffset.UTC;

import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.OffsetTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoField;
import java.util.Locale;

/**
 * Dates and times as PostgreSQL stores them: days or microseconds from the start of 2000. No time
 * zone or calendar of the session, the driver or the JVM comes into it. Java's extremes stand for
 * the infinities, and {@link LocalTime#MAX} for 24:00.
 */
final class Times {
  private static final long EPOCH_DAY = LocalDate.of(2000, 1, 1).toEpochDay();
  private static final long EPOCH_SECOND = EPOCH_DAY * 86_400;
  private static final long MICROS = 1_000_000;
  private static final long MICROS_OF_DAY = 86_400 * MICROS;
  private static final LocalDate FIRST_DAY = LocalDate.of(-4713, 11, 24);
  private static final int LAST_YEAR_OF_DATES = 5_874_897;
  private static final int LAST_YEAR_OF_TIMESTAMPS = 294_276;
  private static final int OFFSET_LIMIT = 16 * 3600;

  private Times() {}

  static LocalDate date(int days) {
    return switch (days) {
      case Integer.MAX_VALUE -> LocalDate.MAX;
      case Integer.MIN_VALUE -> LocalDate.MIN;
      default -> LocalDate.ofEpochDay(EPOCH_DAY + days);
    };
  }

  static int days(LocalDate date) {
    int infinity = infinity(date);
    if (infinity != 0) {
      return infinity > 0 ? Integer.MAX_VALUE : Integer.MIN_VALUE;
    }
    return Math.toIntExact(date.toEpochDay() - EPOCH_DAY);
  }

  static LocalTime time(long micros) {
    return micros == MICROS_OF_DAY ? LocalTime.MAX : LocalTime.ofNanoOfDay(micros * 1000);
  }

  /** The stored offset counts westwards. */
  static OffsetTime time(long micros, int secondsWest) {
    return OffsetTime.of(time(micros), ZoneOffset.ofTotalSeconds(-secondsWest));
  }

  static LocalDateTime timestamp(long micros) {
    if (micros == Long.MAX_VALUE || micros == Long.MIN_VALUE) {
      return micros > 0 ? LocalDateTime.MAX : LocalDateTime.MIN;
    }
    return LocalDateTime.ofEpochSecond(
        Math.floorDiv(micros, MICROS) + EPOCH_SECOND,
        (int) Math.floorMod(micros, MICROS) * 1000,
        UTC);
  }

  static OffsetDateTime instant(long micros) {
    if (micros == Long.MAX_VALUE || micros == Long.MIN_VALUE) {
      return micros > 0 ? OffsetDateTime.MAX : OffsetDateTime.MIN;
    }
    return timestamp(micros).atOffset(UTC);
  }

  static long micros(LocalTime time) {
    return time.equals(LocalTime.MAX) ? MICROS_OF_DAY : time.toNanoOfDay() / 1000;
  }

  static long micros(LocalDateTime time, ZoneOffset offset) {
    int infinity = infinity(time);
    if (infinity != 0) {
      return infinity > 0 ? Long.MAX_VALUE : Long.MIN_VALUE;
    }
    return (time.toEpochSecond(offset) - EPOCH_SECOND) * MICROS
        + time.get(ChronoField.MICRO_OF_SECOND);
  }

  /** Returns whether a value, if it is a date or time, lies in the range of its type. */
  static boolean inRange(Object value) {
    return switch (value) {
      case LocalDate date -> infinity(date) != 0 || inRange(date, LAST_YEAR_OF_DATES);
      case LocalDateTime time ->
          infinity(time) != 0 || inRange(time.toLocalDate(), LAST_YEAR_OF_TIMESTAMPS);
      case OffsetDateTime time -> inRange(time.toLocalDateTime());
      case OffsetTime time -> Math.abs(time.getOffset().getTotalSeconds()) < OFFSET_LIMIT;
      default -> true;
    };
  }

  private static boolean inRange(LocalDate date, int lastYear) {
    return !date.isBefore(FIRST_DAY) && date.getYear() <= lastYear;
  }

  static String text(LocalDate date) {
    return text(date, "", infinity(date));
  }

  static String text(LocalTime time) {
    return time.equals(LocalTime.MAX) ? "24:00" : time.toString();
  }

  static String text(LocalDateTime time, String offset) {
    return text(time.toLocalDate(), " " + time.toLocalTime() + offset, infinity(time));
  }

  private static String text(LocalDate date, String time, int infinity) {
    int year = date.getYear();
    if (infinity != 0) {
      return infinity > 0 ? "infinity" : "-infinity";
    } else if (year >= 1 && year <= 9999) {
      return date + time;
    }
    return String.format(
        Locale.ROOT,
        "%04d-%02d-%02d%s%s",
        year < 1 ? 1 - year : year,
        date.getMonthValue(),
        date.getDayOfMonth(),
        time,
        year < 1 ? " BC" : "");
  }

  private static int infinity(LocalDate date) {
    return date.equals(LocalDate.MAX) ? 1 : date.equals(LocalDate.MIN) ? -1 : 0;
  }

  private static int infinity(LocalDateTime time) {
    return time.equals(LocalDateTime.MAX) ? 1 : time.equals(LocalDateTime.MIN) ? -1 : 0;
  }
}
