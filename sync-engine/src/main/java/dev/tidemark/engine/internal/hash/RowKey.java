package dev.tidemark.engine.internal.hash;

import dev.tidemark.engine.internal.codec.Decoder;
import dev.tidemark.engine.internal.codec.Encoder;
import dev.tidemark.engine.value.Values;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The exact identity of a row, whatever the database's collation takes as equal. Its stored form is
 * the number itself for an integer key, which keeps version tables small, and bytes for any other.
 */
public final class RowKey implements Comparable<RowKey> {
  /** The longest stored form, which every database can index. */
  public static final int MAX_BYTES = 400;

  private static final int DIGEST_BYTES = 32;

  private final @Nullable Object[] values;
  private final long number;
  private final byte @Nullable [] bytes;

  private RowKey(@Nullable Object[] values, long number, byte @Nullable [] bytes) {
    this.values = values;
    this.number = number;
    this.bytes = bytes;
  }

  public static RowKey of(@Nullable Object[] values, boolean integerKey) {
    return integerKey && values[0] instanceof Long number
        ? new RowKey(values, number, null)
        : new RowKey(values, 0, encode(values));
  }

  private static byte[] encode(@Nullable Object[] values) {
    Encoder out = new Encoder(32);
    out.count(values.length);
    for (Object value : values) {
      out.value(value == null ? null : Values.asKey(value));
    }
    byte[] whole = out.toBytes();
    if (whole.length <= MAX_BYTES) {
      return whole;
    }
    // Too long for an index. No key has 0 columns, so a leading 0 marks a digest.
    return ByteBuffer.allocate(1 + DIGEST_BYTES)
        .put((byte) 0)
        .put(Hashes.sha256().digest(whole))
        .array();
  }

  public static RowKey ofStored(Object stored, Supplier<@Nullable Object[]> valuesOfDigest) {
    if (stored instanceof Long number) {
      return new RowKey(new Object[] {number}, number, null);
    }
    byte[] bytes = (byte[]) stored;
    return new RowKey(bytes[0] == 0 ? valuesOfDigest.get() : new Decoder(bytes).values(), 0, bytes);
  }

  /** Returns the key's values, in the order of the primary key. */
  public @Nullable Object[] values() {
    return values;
  }

  public Object stored() {
    return bytes == null ? (Object) number : bytes;
  }

  public byte[] asBytes() {
    return bytes == null ? encode(values) : bytes;
  }

  public boolean isDigest() {
    return bytes != null && bytes[0] == 0;
  }

  /** Orders the keys of one table as its version table does. */
  @Override
  public int compareTo(RowKey other) {
    return bytes == null && other.bytes == null
        ? Long.compare(number, other.number)
        : Arrays.compareUnsigned(bytes, other.bytes);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof RowKey that
        && number == that.number
        && Arrays.equals(bytes, that.bytes);
  }

  @Override
  public int hashCode() {
    return bytes == null ? Long.hashCode(number) : Arrays.hashCode(bytes);
  }
}
