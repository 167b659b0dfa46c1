package dev.tidemark.engine.value;

import dev.tidemark.api.protocol.LargeBytes;
import dev.tidemark.api.schema.Column;
import dev.tidemark.api.schema.ValueKind;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Compares and measures values. */
public final class Values {
  private static final int VALUE_OVERHEAD = 16;

  private Values() {}

  /** Returns whether two values of one column are the same. Trailing zeros do not count. */
  public static boolean same(@Nullable Object one, @Nullable Object other) {
    if ((one instanceof LargeBytes && other instanceof byte[])
        || (one instanceof byte[] && other instanceof LargeBytes)) {
      return sizeOf(new Object[] {one}) == sizeOf(new Object[] {other})
          && Objects.deepEquals(LargeBytes.inMemory(one), LargeBytes.inMemory(other));
    }
    return (one instanceof BigDecimal a && other instanceof BigDecimal b)
        ? a.compareTo(b) == 0
        : Objects.deepEquals(one, other);
  }

  /** Returns whether a value is what a column holds until something is put there. */
  public static boolean isBlank(@Nullable Object value, Column column) {
    return value == null
        || (column.expression() != null && same(value, column.expression().constant()));
  }

  /** Returns the one form of all the values that are the same key, fit for a hash map. */
  public static Object asKey(Object value) {
    return switch (value) {
      case BigDecimal number -> number.stripTrailingZeros();
      case OffsetDateTime time -> Conversions.atUtc(time);
      case Double number when number == 0 -> 0.0;
      case Float number when number == 0 -> 0f;
      default -> value;
    };
  }

  /** Returns how two values compare, or empty if they are of different types. */
  public static Optional<Integer> order(Object one, Object other) {
    if (one instanceof Long a && other instanceof BigDecimal b) {
      return Optional.of(BigDecimal.valueOf(a).compareTo(b)); // What most filters ask of each row.
    } else if (one instanceof Number a && other instanceof Number b) {
      boolean finite = Double.isFinite(a.doubleValue()) && Double.isFinite(b.doubleValue());
      return Optional.of(
          finite
              ? new BigDecimal(a.toString()).compareTo(new BigDecimal(b.toString()))
              : Double.compare(a.doubleValue(), b.doubleValue()));
    } else if (LargeBytes.inMemory(one) instanceof byte[] a && other instanceof byte[] b) {
      return Optional.of(Arrays.compareUnsigned(a, b));
    } else if (one.getClass() == other.getClass()
        && asKey(one) instanceof Comparable<?> comparable) {
      @SuppressWarnings("unchecked") // Both are of one class.
      Comparable<Object> same = (Comparable<Object>) comparable;
      return Optional.of(same.compareTo(asKey(other)));
    }
    return Optional.empty();
  }

  /** Returns a host's value as the Java type of its {@link ValueKind}. */
  public static @Nullable Object canonical(@Nullable Object value) {
    return switch (value) {
      case Integer number -> number.longValue();
      case Short number -> number.longValue();
      case Byte number -> number.longValue();
      case BigInteger number -> new BigDecimal(number);
      case Instant instant -> instant.atOffset(ZoneOffset.UTC);
      case Enum<?> constant -> constant.name();
      case Character letter -> letter.toString();
      case null, default -> value;
    };
  }

  /** Returns whether text is Unicode throughout, with no half of a surrogate pair. */
  public static boolean isWellFormed(String text) {
    for (int i = 0; i < text.length(); i++) {
      if (Character.isSurrogate(text.charAt(i))
          && Character.isBmpCodePoint(text.codePointAt(i++))) {
        return false;
      }
    }
    return true;
  }

  /** Returns roughly the bytes that a row takes, in memory or on a wire. */
  public static long sizeOf(@Nullable Object[] row) {
    long size = (long) VALUE_OVERHEAD * (row.length + 2);
    for (Object value : row) {
      if (value instanceof String text) {
        size += text.length();
      } else if (value instanceof byte[] bytes) {
        size += bytes.length;
      } else if (value instanceof LargeBytes large) {
        size += large.length();
      }
    }
    return size;
  }
}
