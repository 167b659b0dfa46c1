package dev.tidemark.postgresql;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tidemark.engine.dialect.ColumnMapping;
import dev.tidemark.engine.dialect.Layout;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.OffsetTime;
import java.time.ZoneOffset;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import org.postgresql.PGConnection;
import org.postgresql.copy.CopyIn;
import org.postgresql.util.ByteConverter;

/** One {@code COPY} in the binary format, which spares both ends the text of each value. */
final class BinaryCopy {
  private static final byte[] SIGNATURE = "PGCOPY\n\377\r\n\0".getBytes(ISO_8859_1);
  private static final int BUFFER_BYTES = 32 * 1024;
  // More than any value of a fixed size takes, with its length and the start of its row.
  private static final int HEADROOM = 32;
  private static final byte JSONB_VERSION = 1;
  // With up to three zeros to fill their last group, so many digits fit a long.
  private static final int SHORT_DIGITS = 15;
  private static final int GROUP = 10_000;

  private final CopyIn server;
  private final ByteBuffer buffer = ByteBuffer.allocate(BUFFER_BYTES);

  private BinaryCopy(CopyIn server) {
    this.server = server;
  }

  /** Returns whether the binary form of all these columns is known here. */
  static boolean handles(Layout layout) {
    return layout.mappings().stream().allMatch(mapping -> handles((PostgresMapping) mapping));
  }

  private static boolean handles(PostgresMapping mapping) {
    return switch (mapping.column().kind()) {
      case OTHER -> mapping.declaration().isEnum() && !mapping.declaration().isArray();
      case DECIMAL -> !mapping.type().equals("money");
      case XML, ROW_VERSION, UNSUPPORTED -> false;
      default -> true;
    };
  }

  /** Sends the layout's columns of whole rows, and returns how many rows the table took. */
  static long run(Connection connection, String sql, Layout layout, List<@Nullable Object[]> rows)
      throws SQLException {
    CopyIn server = connection.unwrap(PGConnection.class).getCopyAPI().copyIn(sql);
    try {
      new BinaryCopy(server).send(layout, rows);
    } catch (RuntimeException | Error e) {
      server.cancelCopy(); // Or the connection would wait for more rows for ever.
      throw e;
    }
    return server.endCopy();
  }

  private void send(Layout layout, List<@Nullable Object[]> rows) throws SQLException {
    ColumnMapping[] mappings = layout.mappings().toArray(ColumnMapping[]::new);
    buffer.put(SIGNATURE).putInt(0).putInt(0);
    for (@Nullable Object[] row : rows) {
      buffer.putShort((short) mappings.length);
      for (int i = 0; i < mappings.length; i++) {
        Object value = row[layout.position(i)];
        if (value == null) {
          buffer.putInt(-1);
        } else {
          put((PostgresMapping) mappings[i], value);
        }
        if (buffer.remaining() < HEADROOM) {
          flush();
        }
      }
    }
    buffer.putShort((short) -1);
    flush();
  }

  private void put(PostgresMapping mapping, Object value) throws SQLException {
    switch (mapping.column().kind()) {
      case BOOLEAN -> buffer.putInt(1).put((byte) ((Boolean) value ? 1 : 0));
      case INTEGER -> putInteger(mapping.column().type().size(), (Long) value);
      case DECIMAL -> putDecimal(value);
      case REAL -> buffer.putInt(4).putFloat((Float) value);
      case DOUBLE -> buffer.putInt(8).putDouble((Double) value);
      case BINARY -> putBytes((byte[]) value);
      case DATE -> buffer.putInt(4).putInt(Times.days((LocalDate) value));
      case TIME -> buffer.putInt(8).putLong(Times.micros((LocalTime) value));
      case TIME_WITH_OFFSET -> {
        OffsetTime time = (OffsetTime) value;
        buffer.putInt(12).putLong(Times.micros(time.toLocalTime()));
        buffer.putInt(-time.getOffset().getTotalSeconds());
      }
      case TIMESTAMP ->
          buffer.putInt(8).putLong(Times.micros((LocalDateTime) value, ZoneOffset.UTC));
      case TIMESTAMP_WITH_OFFSET, INSTANT -> {
        OffsetDateTime time = (OffsetDateTime) value;
        buffer.putInt(8).putLong(Times.micros(time.toLocalDateTime(), time.getOffset()));
      }
      case UUID -> {
        UUID id = (UUID) value;
        buffer.putInt(16).putLong(id.getMostSignificantBits());
        buffer.putLong(id.getLeastSignificantBits());
      }
      case JSON -> {
        String prefix = mapping.type().equals("jsonb") ? Character.toString(JSONB_VERSION) : "";
        putBytes((prefix + value).getBytes(UTF_8));
      }
      default -> putBytes(((String) value).getBytes(UTF_8));
    }
  }

  private void putInteger(int bits, long number) throws SQLException {
    if (bits == 0 || bits > Integer.SIZE) {
      buffer.putInt(8).putLong(number);
    } else if (bits > Short.SIZE && number == (int) number) {
      buffer.putInt(4).putInt((int) number);
    } else if (bits <= Short.SIZE && number == (short) number) {
      buffer.putInt(2).putShort((short) number);
    } else {
      server.cancelCopy();
      throw new SQLException("A number does not fit an integer of " + bits + " bits.", "22003");
    }
  }

  private void putDecimal(Object value) throws SQLException {
    if (value instanceof Double special) {
      // No digits and no weight, and a sign that stands for the value.
      int sign = special.isNaN() ? 0xC000 : special > 0 ? 0xD000 : 0xF000;
      buffer.putInt(8).putInt(0).putShort((short) sign).putShort((short) 0);
    } else if (value instanceof BigDecimal number
        && number.scale() >= 0
        && number.precision() <= SHORT_DIGITS) {
      putShortDecimal(number);
    } else {
      putBytes(ByteConverter.numeric((BigDecimal) value));
    }
  }

  /** Digits go in groups of four from the point. The driver divides big integers for that. */
  private void putShortDecimal(BigDecimal number) {
    int fractionGroups = (number.scale() + 3) / 4;
    long digits = Math.abs(number.scaleByPowerOfTen(4 * fractionGroups).longValue());
    int groups = 0;
    for (long rest = digits; rest > 0; rest /= GROUP) {
      groups++;
    }
    buffer.putInt(8 + 2 * groups).putShort((short) groups);
    buffer.putShort((short) (groups - fractionGroups - 1));
    buffer.putShort((short) (number.signum() < 0 ? 0x4000 : 0)).putShort((short) number.scale());
    int end = buffer.position() + 2 * groups;
    for (int place = end - 2; digits > 0; place -= 2, digits /= GROUP) {
      buffer.putShort(place, (short) (digits % GROUP));
    }
    buffer.position(end);
  }

  private void putBytes(byte[] bytes) throws SQLException {
    buffer.putInt(bytes.length);
    for (int done = 0; done < bytes.length; ) {
      if (!buffer.hasRemaining()) {
        flush();
      }
      int part = Math.min(buffer.remaining(), bytes.length - done);
      buffer.put(bytes, done, part);
      done += part;
    }
  }

  private void flush() throws SQLException {
    server.writeToCopy(buffer.array(), 0, buffer.position());
    buffer.clear();
  }
}
