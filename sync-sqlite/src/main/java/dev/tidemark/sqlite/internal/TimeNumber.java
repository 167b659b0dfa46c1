package dev.tidemark.sqlite.internal;

import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A moment that a host stored as a number: a Julian day, or seconds or milliseconds since 1970. Its
 * size tells which.
 *
 * @param inMillis whether it counts milliseconds, as the JDBC driver writes by default
 */
record TimeNumber(Instant instant, boolean inMillis) {
  /** A number from this size up counts milliseconds. As seconds it would be past the year 2286. */
  static final long LEAST_MILLIS = 10_000_000_000L;

  private static final double DAY_MILLIS = 86_400_000;
  private static final double JULIAN_1970 = 2_440_587.5;
  private static final double JULIAN_YEAR_0 = 1_721_059.5;
  private static final double JULIAN_YEAR_10000 = 5_373_484.5;
  private static final double SECONDS_1973 = 1e8;

  private static final long MILLIS_YEAR_10000 = 253_402_300_800_000L;
  private static final int DAY_SECONDS = 86_400;
  private static final int QUARTER_HOUR_MILLIS = 900_000;

  /** Returns null for a number that is no moment, or that could well be either of two. */
  static @Nullable TimeNumber parse(Number stored) {
    double number = stored.doubleValue();
    double size = Math.abs(number);
    if (number >= JULIAN_YEAR_0 && number < JULIAN_YEAR_10000) {
      long millis = Math.round((number - JULIAN_1970) * DAY_MILLIS);
      return new TimeNumber(Instant.ofEpochMilli(millis), false);
    } else if (size >= LEAST_MILLIS) {
      return stored instanceof Long millis && size < MILLIS_YEAR_10000
          ? new TimeNumber(Instant.ofEpochMilli(millis), true)
          : null;
    }
    // A small number may be a year or 20240115, and quarter hours of milliseconds a date near 1970.
    boolean plausible = size >= SECONDS_1973 || number % DAY_SECONDS == 0;
    if (!plausible || (number != 0 && number % QUARTER_HOUR_MILLIS == 0)) {
      return null;
    }
    long seconds = (long) Math.floor(number);
    long micros = Math.round((number - (double) seconds) * 1e6);
    return new TimeNumber(Instant.ofEpochSecond(seconds, micros * 1000), false);
  }

  /** The driver counts from the wall clock of the JVM, and SQLite's own functions from UTC. */
  LocalDateTime wallClock() {
    return LocalDateTime.ofInstant(instant, inMillis ? driverZone() : ZoneOffset.UTC);
  }

  static ZoneId driverZone() {
    return ZoneId.systemDefault();
  }

  /** Returns the numbers that may stand for an instant. Some may be read as another. */
  static List<Object> spellings(Instant instant) {
    if (Math.abs(instant.getEpochSecond()) >= MILLIS_YEAR_10000 / 1000) {
      return List.of();
    }
    long millis = instant.toEpochMilli();
    return List.of(
        millis,
        ((double) instant.getEpochSecond() * 1e6 + instant.getNano() / 1e3) / 1e6,
        ((double) millis + JULIAN_1970 * DAY_MILLIS) / DAY_MILLIS,
        (double) millis / DAY_MILLIS + JULIAN_1970);
  }
}
