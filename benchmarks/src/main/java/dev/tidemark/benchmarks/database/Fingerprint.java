package dev.tidemark.benchmarks.database;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tidemark.benchmarks.shape.Column;
import dev.tidemark.benchmarks.shape.Kind;
import dev.tidemark.benchmarks.shape.Table;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.SplittableRandom;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;

/**
 * The content of some tables, read with plain JDBC, in flat memory and in any order of rows.
 *
 * @param bytes the size of the values: 8 bytes for a number or time, and the length of the others
 */
public record Fingerprint(long rows, long bytes, long hash) {
  /** Reads one side of a pair: all of it, or what a filtered member gets. */
  public static Fingerprint of(Pair pair, String url, boolean slice) throws SQLException {
    Reader reader = new Reader();
    try (Connection connection = pair.product().connect(url);
        Statement statement = connection.createStatement()) {
      statement.setFetchSize(Batch.SIZE);
      for (Table table : pair.tables()) {
        List<Column> columns = table.columns();
        try (ResultSet rows = statement.executeQuery(table.select(slice))) {
          while (rows.next()) {
            reader.add(rows, columns, table.name().hashCode());
          }
        }
      }
      connection.rollback();
    }
    return new Fingerprint(reader.count, reader.bytes, reader.sum);
  }

  private static final class Reader {
    long count;
    long bytes;
    long sum;

    void add(ResultSet rows, List<Column> columns, long seed) throws SQLException {
      long hash = seed;
      for (int i = 0; i < columns.size(); i++) {
        long value = value(rows, i + 1, columns.get(i).kind());
        hash = new SplittableRandom(hash + (rows.wasNull() ? -1 : value)).nextLong();
      }
      sum += hash;
      count++;
    }

    private long value(ResultSet rows, int index, Kind kind) throws SQLException {
      if (kind == Kind.BYTES || kind == Kind.TEXT || kind == Kind.GUID) {
        byte[] content = kind == Kind.BYTES ? rows.getBytes(index) : utf8(rows.getString(index));
        if (content == null) {
          return 0;
        }
        bytes += content.length;
        CRC32C checksum = new CRC32C();
        checksum.update(content);
        return checksum.getValue();
      }
      bytes += Long.BYTES;
      return switch (kind) {
        case BOOLEAN -> rows.getBoolean(index) ? 1 : 0;
        // A double tells apart all decimals of twelve digits.
        case DECIMAL, DOUBLE -> Double.doubleToLongBits(rows.getDouble(index));
        case DATE, TIMESTAMP -> digitsOf(rows.getString(index));
        default -> rows.getLong(index);
      };
    }

    private static byte @Nullable [] utf8(@Nullable String text) {
      return text == null ? null : text.getBytes(UTF_8);
    }

    /** SQLite keeps the text that it was given, with or without a fraction's trailing zeros. */
    private static long digitsOf(@Nullable String time) {
      long number = 0;
      int left = "yyyymmddhhmmssfff".length();
      for (int i = 0; time != null && i < time.length(); i++) {
        if (Character.isDigit(time.charAt(i))) {
          number = 10 * number + Character.digit(time.charAt(i), 10);
          left--;
        }
      }
      for (; left > 0; left--) {
        number *= 10;
      }
      return number;
    }
  }
}
