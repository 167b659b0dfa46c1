package dev.tidemark.engine.internal.read;

import dev.tidemark.api.InvalidSettingException;
import dev.tidemark.engine.internal.codec.Allowance;
import dev.tidemark.engine.internal.codec.Decoder;
import dev.tidemark.engine.internal.codec.Encoder;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Says that a receiver holds all of a feed up to a position, as it was at a tick. The next feed
 * sends what lies past the position, and what has changed before it since that tick.
 *
 * @param feed a hash of the source's identity and the tables, which a later feed must share
 * @param step counts each table's deletes and then each table's live rows, in the order sent
 * @param byKey whether the position is a key of the table, or a slot and key of its versions
 */
public record ResumePoint(
    long feed, long tick, int step, boolean byKey, List<@Nullable Object> position) {

  private static final long MOST_BYTES = 1 << 20;

  static ResumePoint start(long feed) {
    return new ResumePoint(feed, 0, -1, false, List.of());
  }

  public static ResumePoint parse(@Nullable String text, long feed) {
    if (text == null) {
      return start(feed);
    }
    try {
      Decoder in =
          new Decoder(
              Base64.getDecoder().decode(text),
              Allowance.of(
                  MOST_BYTES, () -> new InvalidSettingException("A resume point is too large.")));
      ResumePoint point =
          new ResumePoint(
              in.fixed(), in.count(), in.integer(), in.flag(), Arrays.asList(in.values()));
      return point.feed == feed ? point : start(feed);
    } catch (RuntimeException e) {
      return start(feed); // It may be any caller's, and starting again is always right.
    }
  }

  public String text() {
    Encoder out = new Encoder();
    out.fixed(feed);
    out.count(tick);
    out.count(step);
    out.flag(byKey);
    out.values(position.toArray());
    return Base64.getEncoder().encodeToString(out.toBytes());
  }
}
