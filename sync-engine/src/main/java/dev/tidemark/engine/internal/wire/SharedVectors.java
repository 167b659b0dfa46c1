package dev.tidemark.engine.internal.wire;

import static java.util.Objects.requireNonNull;

import dev.tidemark.api.Knowledge;
import dev.tidemark.api.ReplicaId;
import dev.tidemark.engine.internal.codec.Decoder;
import dev.tidemark.engine.internal.codec.Encoder;
import dev.tidemark.engine.internal.codec.Vectors;
import dev.tidemark.engine.internal.hash.Hashes;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The large vectors that a reader holds already. A hub's Knowledge has an entry for each member
 * that writes, so it goes as a hash while no entry but the hub's own has moved.
 */
public final class SharedVectors {
  private static final int SMALL = 4;
  private static final int PLAIN = 0;
  private static final int TO_KEEP = 1;
  private static final int KEPT = 2;

  private final @Nullable ReplicaId writer;
  private final Set<Long> hashes;
  private final Map<Long, Knowledge> held;
  private final Map<Long, Knowledge> met = new HashMap<>();

  private SharedVectors(@Nullable ReplicaId writer, Set<Long> hashes, Map<Long, Knowledge> held) {
    this.writer = writer;
    this.hashes = hashes;
    this.held = held;
  }

  public static SharedVectors none() {
    return reading(Map.of());
  }

  /** For a replica that writes to a reader which holds the vectors with these hashes. */
  public static SharedVectors writing(@Nullable ReplicaId writer, Set<Long> hashes) {
    return new SharedVectors(writer, hashes, Map.of());
  }

  /** For a reader that has named these vectors. */
  public static SharedVectors reading(Map<Long, Knowledge> held) {
    return new SharedVectors(null, Set.of(), held);
  }

  /** Returns the large vectors that have been read, by their hashes. */
  public Map<Long, Knowledge> met() {
    return met;
  }

  void write(Encoder out, Knowledge vector) {
    if (writer == null || vector.size() <= SMALL) {
      out.count(PLAIN);
      out.knowledge(vector);
      return;
    }
    Knowledge others = Vectors.map(vector, dot -> dot.replica().equals(writer) ? 0 : dot.tick());
    Encoder content = new Encoder();
    content.knowledge(others);
    long hash = Hashes.of(content.toBytes());
    out.count(hashes.contains(hash) ? KEPT : TO_KEEP);
    out.fixed(hash);
    if (!hashes.contains(hash)) {
      out.knowledge(others);
    }
    out.knowledge(Knowledge.of(writer, vector.tickOf(writer)));
  }

  Knowledge read(Decoder in) {
    int form = in.integer();
    if (form == PLAIN) {
      return in.knowledge();
    }
    long hash = in.fixed();
    Knowledge others = form == KEPT ? requireNonNull(held.get(hash)) : in.knowledge();
    in.spend(2L * Long.BYTES * others.size());
    met.put(hash, others);
    return others.join(in.knowledge());
  }
}
