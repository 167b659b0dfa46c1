package dev.tidemark.engine.internal.codec;

import dev.tidemark.api.protocol.LargeBytes;
import dev.tidemark.api.protocol.Unchanged;
import dev.tidemark.engine.value.Values;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.OffsetTime;
import java.time.ZoneOffset;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** A value as a tag and its content. */
final class ValueCodec {
  private static final int NULL = 0;
  private static final int BOOLEAN = 1;
  private static final int INTEGER = 2;
  private static final int DECIMAL = 3;
  private static final int REAL = 4;
  private static final int DOUBLE = 5;
  private static final int TEXT = 6;
  private static final int BINARY = 7;
  private static final int DATE = 8;
  private static final int TIME = 9;
  private static final int TIME_WITH_OFFSET = 10;
  private static final int TIMESTAMP = 11;
  private static final int TIMESTAMP_WITH_OFFSET = 12;
  private static final int UNIQUE_ID = 13;
  private static final int CODE_UNITS = 14;
  private static final int UNCHANGED = 15;

  private ValueCodec() {}

  static void write(Encoder out, @Nullable Object value) {
    switch (value) {
      case null -> out.count(NULL);
      case Long number -> {
        out.count(INTEGER);
        out.signed(number);
      }
      case String text -> writeText(out, text);
      case BigDecimal number -> {
        out.count(DECIMAL);
        out.signed(number.scale());
        out.bytes(number.unscaledValue().toByteArray());
      }
      case Boolean flag -> {
        out.count(BOOLEAN);
        out.flag(flag);
      }
      case Double number -> {
        out.count(DOUBLE);
        out.fixed(Double.doubleToLongBits(number));
      }
      case Float number -> {
        out.count(REAL);
        out.signed(Float.floatToIntBits(number));
      }
      case byte[] bytes -> {
        out.count(BINARY);
        out.bytes(bytes);
      }
      case LargeBytes large -> write(out, large.bytes());
      case Unchanged unchanged -> {
        out.count(UNCHANGED);
        out.fixed(unchanged.hash());
      }
      case UUID id -> {
        out.count(UNIQUE_ID);
        out.fixed(id.getMostSignificantBits());
        out.fixed(id.getLeastSignificantBits());
      }
      default -> writeTemporal(out, value);
    }
  }

  // UTF-8 cannot hold half a surrogate pair, though some databases do.
  private static void writeText(Encoder out, String text) {
    if (Values.isWellFormed(text)) {
      out.count(TEXT);
      out.text(text);
    } else {
      ByteBuffer units = ByteBuffer.allocate(2 * text.length());
      units.asCharBuffer().put(text);
      out.count(CODE_UNITS);
      out.bytes(units.array());
    }
  }

  private static void writeTemporal(Encoder out, Object value) {
    switch (value) {
      case LocalDateTime time -> {
        out.count(TIMESTAMP);
        writeTimestamp(out, time);
      }
      case OffsetDateTime time -> {
        out.count(TIMESTAMP_WITH_OFFSET);
        writeTimestamp(out, time.toLocalDateTime());
        out.signed(time.getOffset().getTotalSeconds());
      }
      case LocalDate date -> {
        out.count(DATE);
        out.signed(date.toEpochDay());
      }
      case LocalTime time -> {
        out.count(TIME);
        out.count(time.toNanoOfDay());
      }
      case OffsetTime time -> {
        out.count(TIME_WITH_OFFSET);
        out.count(time.toLocalTime().toNanoOfDay());
        out.signed(time.getOffset().getTotalSeconds());
      }
      default ->
          throw new IllegalArgumentException(
              value.getClass() + " is not the type of any value kind");
    }
  }

  private static void writeTimestamp(Encoder out, LocalDateTime time) {
    out.signed(time.toLocalDate().toEpochDay());
    out.count(time.toLocalTime().toNanoOfDay());
  }

  static @Nullable Object read(Decoder in) {
    int tag = in.integer();
    return switch (tag) {
      case NULL -> null;
      case BOOLEAN -> in.flag();
      case INTEGER -> in.signed();
      case DECIMAL -> readDecimal(in);
      case REAL -> Float.intBitsToFloat((int) in.signed());
      case DOUBLE -> Double.longBitsToDouble(in.fixed());
      case TEXT -> in.text();
      case CODE_UNITS -> ByteBuffer.wrap(in.bytes()).asCharBuffer().toString();
      case BINARY -> in.bytes();
      case UNCHANGED -> new Unchanged(in.fixed());
      case DATE -> LocalDate.ofEpochDay(in.signed());
      case TIME -> LocalTime.ofNanoOfDay(in.count());
      case TIME_WITH_OFFSET -> OffsetTime.of(LocalTime.ofNanoOfDay(in.count()), readOffset(in));
      case TIMESTAMP -> readTimestamp(in);
      case TIMESTAMP_WITH_OFFSET -> OffsetDateTime.of(readTimestamp(in), readOffset(in));
      case UNIQUE_ID -> new UUID(in.fixed(), in.fixed());
      default -> throw new IllegalArgumentException("Unknown value tag " + tag);
    };
  }

  private static BigDecimal readDecimal(Decoder in) {
    int scale = Math.toIntExact(in.signed());
    byte[] unscaled = in.bytes();
    // Rescaling and printing take time by the square of the digits, which a scale gives for free.
    long size = Math.min(Integer.MAX_VALUE, unscaled.length + Math.abs((long) scale) / 2);
    in.spend(size * size / 64);
    return new BigDecimal(new BigInteger(unscaled), scale);
  }

  private static LocalDateTime readTimestamp(Decoder in) {
    return LocalDateTime.of(LocalDate.ofEpochDay(in.signed()), LocalTime.ofNanoOfDay(in.count()));
  }

  private static ZoneOffset readOffset(Decoder in) {
    return ZoneOffset.ofTotalSeconds(Math.toIntExact(in.signed()));
  }
}
