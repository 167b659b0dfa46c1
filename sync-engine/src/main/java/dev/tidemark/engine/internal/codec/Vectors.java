package dev.tidemark.engine.internal.codec;

import dev.tidemark.api.Knowledge;
import dev.tidemark.api.protocol.Dot;
import java.util.function.ToLongFunction;

/** Changes the ticks of large vectors. */
public final class Vectors {
  private Vectors() {}

  /** Returns a vector with another tick for each entry, and without those whose new tick is 0. */
  public static Knowledge map(Knowledge vector, ToLongFunction<Dot> tick) {
    return map(vector, 0, vector.size(), tick);
  }

  // By halves, so that a vector of a thousand replicas is not copied a thousand times.
  private static Knowledge map(Knowledge vector, int from, int to, ToLongFunction<Dot> tick) {
    if (to - from > 1) {
      int middle = (from + to) >>> 1;
      return map(vector, from, middle, tick).join(map(vector, middle, to, tick));
    }
    return from == to
        ? Knowledge.EMPTY
        : Knowledge.of(
            vector.replicaAt(from),
            tick.applyAsLong(new Dot(vector.replicaAt(from), vector.tickAt(from))));
  }
}
