package dev.tidemark.engine.internal.hash;

import dev.tidemark.api.protocol.Digest;
import dev.tidemark.api.protocol.RowChoice;
import dev.tidemark.api.schema.ColumnType;
import dev.tidemark.engine.internal.codec.Encoder;
import dev.tidemark.engine.value.Conversions;
import dev.tidemark.engine.value.Values;
import java.time.LocalDate;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Locale;
import java.util.UUID;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;

/** Groups rows by a hash of their keys, since databases do not agree on the order of keys. */
public final class Buckets {
  private static final int MOST = 1 << 16;
  private static final int ROWS_PER_BUCKET = 4;

  private final int keyColumns;
  private final Encoder encoder = new Encoder();
  private final CRC32C keyHash = new CRC32C();

  /** Rows must start with the columns of their key, in the same order on both sides. */
  public Buckets(int keyColumns) {
    this.keyColumns = keyColumns;
  }

  /** Returns into how many buckets so many rows are summed. */
  public static int countFor(long rows) {
    return Integer.highestOneBit((int) Math.min(MOST, 2 * rows / ROWS_PER_BUCKET + 1));
  }

  /** Returns the buckets in which two digests differ, among as many as the coarser has. */
  public static RowChoice.InBuckets differing(Digest one, Digest other) {
    int buckets = Math.min(one.sums().size(), other.sums().size());
    long[] mine = folded(one.sums().stream().mapToLong(sum -> sum).toArray(), buckets);
    long[] theirs = folded(other.sums().stream().mapToLong(sum -> sum).toArray(), buckets);
    BitSet differing = new BitSet();
    IntStream.range(0, buckets).filter(i -> mine[i] != theirs[i]).forEach(differing::set);
    return new RowChoice.InBuckets(buckets, differing);
  }

  public boolean isIn(RowChoice.InBuckets choice, @Nullable Object[] row) {
    return choice
        .chosen()
        .get(choice.buckets() == 1 ? 0 : hashOfKey(Arrays.asList(row)) & (choice.buckets() - 1));
  }

  private int hashOfKey(List<@Nullable Object> row) {
    encoder.clear();
    for (int i = 0; i < keyColumns; i++) {
      encoder.value(inAnyType(row.get(i)));
    }
    keyHash.reset();
    keyHash.update(encoder.toBytes());
    return (int) keyHash.getValue();
  }

  // A key must fall into one bucket whatever type each side holds it in. Two keys may share one.
  private static @Nullable Object inAnyType(@Nullable Object value) {
    if (value == null || value instanceof Long) {
      return value;
    } else if (value instanceof Number number) {
      return number.doubleValue() == Math.rint(number.doubleValue())
          ? (Object) number.longValue()
          : (Object) number.floatValue();
    } else if (value instanceof Boolean flag) {
      return flag ? 1L : 0L;
    } else if (value instanceof String || value instanceof UUID) {
      return Conversions.unpadded(value.toString()).toLowerCase(Locale.ROOT);
    }
    return value instanceof LocalDate date ? date.atStartOfDay() : Values.asKey(value);
  }

  private static long[] folded(long[] sums, int buckets) {
    long[] folded = new long[buckets];
    for (int i = 0; i < sums.length; i++) {
      folded[i & (buckets - 1)] += sums[i];
    }
    return folded;
  }

  /** Adds up the hashes of one table's rows. */
  public static final class Sums {
    private final Buckets buckets;
    private final RowHasher hasher;
    // A table's first rows are kept singly, so that many small tables take little memory.
    private long[] keysAndHashes = new long[16];
    private long[] sums = new long[0];
    private long rows;

    public Sums(int keyColumns, List<ColumnType> comparedAs) {
      this.buckets = new Buckets(keyColumns);
      this.hasher = new RowHasher(comparedAs);
    }

    public void add(List<@Nullable Object> row) {
      if (2 * rows == MOST) {
        sums = summed(MOST);
        keysAndHashes = new long[0];
      }
      if (sums.length > 0) {
        sums[buckets.hashOfKey(row) & (MOST - 1)] += hasher.hash(row);
      } else {
        int next = 2 * (int) rows;
        keysAndHashes =
            next < keysAndHashes.length ? keysAndHashes : Arrays.copyOf(keysAndHashes, 2 * next);
        keysAndHashes[next] = buckets.hashOfKey(row);
        keysAndHashes[next + 1] = hasher.hash(row);
      }
      rows++;
    }

    public Digest digest() {
      return new Digest(LongStream.of(summed(countFor(rows))).boxed().toList(), rows);
    }

    private long[] summed(int count) {
      long[] summed = folded(sums, count);
      for (int i = 0; i < keysAndHashes.length; i += 2) {
        summed[(int) keysAndHashes[i] & (count - 1)] += keysAndHashes[i + 1];
      }
      return summed;
    }
  }
}
