package dev.tidemark.engine.internal.hash;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tidemark.engine.internal.codec.Encoder;
import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import org.jspecify.annotations.Nullable;

/** Hashes that are stored or compared between processes, and so can never change. */
public final class Hashes {
  private Hashes() {}

  public static MessageDigest sha256() {
    try {
      return MessageDigest.getInstance("SHA-256");
    } catch (NoSuchAlgorithmException e) {
      throw new AssertionError("Every JDK has SHA-256", e);
    }
  }

  public static long of(String text) {
    return of(text.getBytes(UTF_8));
  }

  public static long of(byte[] bytes) {
    return ByteBuffer.wrap(sha256().digest(bytes)).getLong();
  }

  public static long ofValue(@Nullable Object value) {
    Encoder out = new Encoder();
    out.value(value);
    return of(out.toBytes());
  }

  /** Returns a positive number for a name. */
  public static int id(String name) {
    return Math.max(1, (int) (of(name) >>> 33));
  }
}
