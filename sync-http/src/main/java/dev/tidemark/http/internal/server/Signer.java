package dev.tidemark.http.internal.server;

import dev.tidemark.api.protocol.Mark;
import dev.tidemark.api.protocol.Shelf;
import dev.tidemark.engine.internal.wire.Wire;
import java.nio.ByteBuffer;
import java.security.GeneralSecurityException;
import java.security.SecureRandom;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;
import org.jspecify.annotations.Nullable;

/**
 * Signs the marks that callers are given. One that comes back and is not in the hub's history makes
 * the hub take a new identity and send its rows again, which a made-up one must not.
 */
final class Signer {
  private static final String SECRET = "secret";
  private static final String ALGORITHM = "HmacSHA256";
  private static final int SECRET_BYTES = 32;
  private static final SecureRandom RANDOM = new SecureRandom();

  private final Shelf shelf;
  private volatile @Nullable SecretKeySpec key;

  Signer(Shelf shelf) {
    this.shelf = shelf;
  }

  void load() {
    if (shelf.get(SECRET, 0).isEmpty()) {
      byte[] secret = new byte[SECRET_BYTES];
      RANDOM.nextBytes(secret);
      shelf.add(SECRET, 0, secret, false);
    }
    key = new SecretKeySpec(shelf.get(SECRET, 0).orElseThrow(), ALGORITHM);
  }

  /** Returns the mark as it is, if the endpoint has no secret because it serves a member. */
  Mark sign(Mark mark) {
    SecretKeySpec secret = key;
    if (secret == null) {
      return mark;
    }
    try {
      Mac mac = Mac.getInstance(ALGORITHM);
      mac.init(secret);
      byte[] signature = mac.doFinal(Wire.encode(unsigned(mark)));
      return new Mark(
          mark.replica(), mark.tick(), mark.stamp(), ByteBuffer.wrap(signature).getLong());
    } catch (GeneralSecurityException e) {
      throw new AssertionError("Every JDK has " + ALGORITHM, e);
    }
  }

  boolean hasSigned(Mark mark) {
    return key != null && sign(mark).equals(mark);
  }

  static Mark unsigned(Mark mark) {
    return new Mark(mark.replica(), mark.tick(), mark.stamp());
  }
}
