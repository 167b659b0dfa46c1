package dev.tidemark.api.protocol;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Stands in a change for a {@code byte[]} that is too large to hold in memory. Immutable. Whoever
 * cannot stream it takes its {@link #bytes}, and a host never sees one.
 */
public abstract class LargeBytes {
  private final long length;
  private final byte[] sha256;

  /** Creates a value of this length and hash. */
  protected LargeBytes(long length, byte[] sha256) {
    this.length = length;
    this.sha256 = sha256.clone();
  }

  /** Returns the bytes of a large value, and any other value as it is. */
  public static @Nullable Object inMemory(@Nullable Object value) {
    return value instanceof LargeBytes large ? large.bytes() : value;
  }

  /** Returns the number of bytes. */
  public final long length() {
    return length;
  }

  /** Returns the bytes from their start. Any number of streams may be open at once. */
  public abstract InputStream open();

  /** Reads all of them into memory. */
  public final byte[] bytes() {
    byte[] bytes = new byte[Math.toIntExact(length)];
    try (InputStream content = open()) {
      if (content.readNBytes(bytes, 0, bytes.length) < bytes.length) {
        throw new IOException("A large value is shorter than it was.");
      }
      return bytes;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public final boolean equals(@Nullable Object other) {
    return other instanceof LargeBytes that && Arrays.equals(sha256, that.sha256);
  }

  @Override
  public final int hashCode() {
    return Arrays.hashCode(sha256);
  }
}
