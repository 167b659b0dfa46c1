package dev.tidemark.interop;

import dev.tidemark.engine.value.Conversions;
import dev.tidemark.engine.value.Values;
import dev.tidemark.testkit.sqlserver.SqlServerDatabases;
import java.math.BigDecimal;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.OffsetTime;
import java.time.temporal.ChronoField;
import java.time.temporal.Temporal;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** All that the manual lets each product refuse or give up. */
final class Losses {
  private Losses() {}

  static boolean mayRefuse(Product product, NativeType type, Object value) {
    boolean isDecimal = type.sql().equals("numeric");
    return switch (value) {
      case Double _, Float _ -> {
        double number = ((Number) value).doubleValue();
        yield (product == Product.SQL_SERVER || (isDecimal && product != Product.POSTGRES))
            ? !Double.isFinite(number)
            : product == Product.SQLITE && Double.isNaN(number);
      }
      case BigDecimal number ->
          product == Product.SQL_SERVER
              && (type.sql().endsWith("(60,20)")
                  || Math.max(number.precision(), number.scale()) > 38);
      case String text -> {
        boolean countsCodeUnits = product == Product.H2 || product == Product.SQL_SERVER;
        boolean holdsAnyUnit =
            product == Product.H2
                || (product == Product.SQL_SERVER && !SqlServerDatabases.isStandIn());
        yield (!Values.isWellFormed(text) && !holdsAnyUnit)
            || (text.contains("\0") && !holdsAnyUnit && product != Product.SQLITE)
            || (countsCodeUnits && text.length() > text.codePointCount(0, text.length()) + 1);
      }
      case Temporal time -> product == Product.SQL_SERVER && !isInCommonEra(time);
      case null, default -> false;
    };
  }

  /** SQL Server has no type for a time with an offset. */
  static boolean hasTypeFor(Product product, NativeType type) {
    return product != Product.SQL_SERVER
        || !type.sql().matches("(?i)timetz|time\\(9\\) with time zone");
  }

  /** SQL Server's driver reads the days that the Gregorian reform skipped as ten days later. */
  static boolean canBeSeen(Product product, Object value) {
    return !(product == Product.SQL_SERVER
        && value instanceof OffsetDateTime time
        && time.getYear() == 1582);
  }

  static boolean isInCommonEra(Temporal time) {
    return !time.isSupported(ChronoField.YEAR)
        || (time.get(ChronoField.YEAR) >= 1 && time.get(ChronoField.YEAR) <= 9999);
  }

  /** Returns what a value may be once it has passed through a product. */
  static List<Object> allowed(Product product, Object value) {
    List<Object> allowed = new ArrayList<>(Collections.singletonList(value));
    boolean coarse = product == Product.POSTGRES || product == Product.SQL_SERVER;
    if (coarse
        && value instanceof Temporal time
        && time.isSupported(ChronoField.NANO_OF_SECOND)
        && isInCommonEra(time)) {
      int nanos = time.get(ChronoField.NANO_OF_SECOND);
      allowed.add(time.with(ChronoField.NANO_OF_SECOND, nanos - nanos % 1000));
      allowed.add(time.with(ChronoField.NANO_OF_SECOND, nanos - nanos % 100));
    }
    if (product == Product.POSTGRES && value instanceof OffsetDateTime) {
      allowed.replaceAll(time -> Conversions.atUtc((OffsetDateTime) time));
    }
    if (product == Product.POSTGRES
        && value instanceof OffsetTime time
        && time.toLocalTime().equals(LocalTime.MAX)) {
      allowed.add(
          OffsetTime.MAX); // It is stored as 24:00, which the driver reads as this at any offset.
    }
    if (product == Product.H2 && value instanceof BigDecimal number && number.scale() > 0) {
      allowed.add(number.stripTrailingZeros()); // DECFLOAT keeps none.
    }
    if (product == Product.SQL_SERVER
        && value instanceof BigDecimal number
        && number.scale() <= 10) {
      allowed.add(number.setScale(10)); // A decimal without a limit becomes a decimal(38,10).
    }
    return allowed;
  }
}
