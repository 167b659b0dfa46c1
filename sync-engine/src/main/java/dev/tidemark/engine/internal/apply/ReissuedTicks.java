package dev.tidemark.engine.internal.apply;

import dev.tidemark.api.Knowledge;
import dev.tidemark.api.ReplicaId;
import dev.tidemark.api.protocol.Dot;
import dev.tidemark.api.protocol.Version;
import dev.tidemark.engine.internal.codec.Vectors;
import java.util.List;

/**
 * The ticks that a restored or copied database may have issued a second time, before it was
 * noticed. Each may stand for two writes, so having seen one proves nothing.
 *
 * <p>They are noted in a table's Knowledge, as two entries for made-up replicas that lie above all
 * real ticks. So they reach every replica that the rows reach, and joining notes widens the range.
 */
public record ReissuedTicks(Knowledge notes) {
  private static final long NOTE = 1L << 61;

  /** Returns the note of a replica's ticks above one and up to another. */
  public static ReissuedTicks of(Dot after, long upTo) {
    return new ReissuedTicks(
        Knowledge.of(lowerEnd(after.replica()), 2 * NOTE - after.tick())
            .with(upperEnd(after.replica()), NOTE + upTo));
  }

  static ReissuedTicks notedIn(Knowledge knowledge) {
    Knowledge notes = Knowledge.EMPTY;
    for (int i = 0; i < knowledge.size(); i++) {
      notes =
          knowledge.tickAt(i) > NOTE
              ? notes.with(knowledge.replicaAt(i), knowledge.tickAt(i))
              : notes;
    }
    return new ReissuedTicks(notes);
  }

  /** Returns the replicas of which a note under this id could speak. */
  public static List<ReplicaId> subjectsOf(ReplicaId note) {
    return List.of(lowerEnd(note), upperEnd(note));
  }

  public boolean contains(Dot dot) {
    return notes.size() > 0
        && dot.tick() <= notes.tickOf(upperEnd(dot.replica())) - NOTE
        && dot.tick() > lastSafeTick(dot.replica());
  }

  /** Returns whether a vector's entry for some former identity is among them. */
  public boolean touch(Knowledge vector, List<Dot> forks) {
    return forks.stream()
        .anyMatch(fork -> contains(new Dot(fork.replica(), vector.tickOf(fork.replica()))));
  }

  /**
   * Returns Knowledge without the reissued ticks of this replica's former identities. It alone
   * stands between the two histories, and must go on being sent the rows of both.
   */
  public Knowledge trusted(Knowledge knowledge, List<Dot> forks) {
    return touch(knowledge, forks)
        ? Vectors.map(knowledge, dot -> contains(dot) ? lastSafeTick(dot.replica()) : dot.tick())
        : knowledge;
  }

  /**
   * Adds a tick that was issued once, by which peers can tell that they lack or have the version.
   */
  public static Version countersigned(Version version, Dot now) {
    return ReadBack.touchedUp(version, now).withEdits(version.edits());
  }

  private long lastSafeTick(ReplicaId replica) {
    return 2 * NOTE - notes.tickOf(lowerEnd(replica));
  }

  private static ReplicaId lowerEnd(ReplicaId replica) {
    return new ReplicaId(replica.value() ^ 1);
  }

  private static ReplicaId upperEnd(ReplicaId replica) {
    return new ReplicaId(replica.value() ^ 2);
  }
}
