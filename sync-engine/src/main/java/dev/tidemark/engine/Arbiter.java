package dev.tidemark.engine;

import dev.tidemark.api.ConflictKind;
import dev.tidemark.api.Knowledge;
import dev.tidemark.api.protocol.Dot;
import dev.tidemark.api.protocol.Version;
import java.util.Comparator;
import java.util.Objects;
import java.util.stream.IntStream;

/**
 * The rule by which a replica decides between its version of a row and one that arrives. A provider
 * over a store that is not JDBC calls it too, so that all replicas decide alike.
 */
public final class Arbiter {
  private static final Comparator<Version> BY_ORIGIN =
      Comparator.comparingLong(Version::time)
          .thenComparingLong(version -> version.origin().replica().value())
          .thenComparingLong(version -> version.origin().tick());

  private Arbiter() {}

  /**
   * Decides.
   *
   * @param sameContent whether both are deleted, or both hold the same values
   * @param generatedKey whether either side's database draws the table's keys
   */
  public static Verdict decide(
      Contender held, Contender incoming, boolean sameContent, boolean generatedKey) {
    Version mine = held.version();
    Version theirs = incoming.version();
    if (mine.vector().covers(theirs.vector())) {
      return Verdict.KEEP;
    }
    if (theirs.vector().covers(mine.vector())) {
      return Verdict.TAKE;
    }
    if (generatedKey && !Objects.equals(mine.birth(), theirs.birth())) {
      // An insert that was pending in a backup is sealed once more after a restore, as a touch-up.
      boolean repeated =
          mine.time() == theirs.time()
              && (mine.kind() == Version.Kind.TOUCH_UP || theirs.kind() == Version.Kind.TOUCH_UP);
      boolean bothInserted = mine.birth() != null && theirs.birth() != null && !repeated;
      if (held.deleted() != incoming.deleted()
          && (held.deleted() ? mine : theirs).kind() != Version.Kind.TOUCH_UP) {
        // Deleting one of two rows that share a key says nothing about the other.
        return held.deleted() ? Verdict.INCOMING_WINS : Verdict.HELD_WINS;
      } else if (!held.deleted() && !incoming.deleted() && (bothInserted || !sameContent)) {
        return Verdict.TWO_ROWS;
      }
    }
    return sameContent ? Verdict.JOIN : betweenConcurrent(held, incoming);
  }

  private static Verdict betweenConcurrent(Contender held, Contender incoming) {
    Version mine = held.version();
    Version theirs = incoming.version();
    boolean iSaw = hasSeenOrigin(mine.vector(), theirs);
    boolean theySaw = hasSeenOrigin(theirs.vector(), mine);
    if (!iSaw && !theySaw) {
      if (mine.kind() == Version.Kind.MERGE && theirs.kind() == Version.Kind.MERGE) {
        return byOrder(held, incoming); // Merging merges need never end.
      }
      iSaw = hasSeenOrigin(held.knowledge(), theirs);
      theySaw = hasSeenOrigin(incoming.knowledge(), mine);
    }
    if (iSaw && theySaw) {
      return byOrder(held, incoming); // Two resolvers disagreed, and asking again would loop.
    }
    return iSaw ? Verdict.HELD_WINS : theySaw ? Verdict.INCOMING_WINS : Verdict.ASK;
  }

  private static boolean hasSeenOrigin(Knowledge seen, Version version) {
    if (version.kind() != Version.Kind.BASELINE) {
      return version.origin().isKnownTo(seen);
    }
    // A baseline row was alike at each replica in its vector, so any of them is its origin.
    Knowledge alike = version.vector();
    return IntStream.range(0, alike.size())
        .anyMatch(i -> seen.tickOf(alike.replicaAt(i)) >= alike.tickAt(i));
  }

  private static Verdict byOrder(Contender held, Contender incoming) {
    Comparator<Contender> order =
        Comparator.comparing(Contender::version, BY_ORIGIN)
            .thenComparing(Contender::deleted)
            .thenComparing(each -> each.version().kind() == Version.Kind.TOUCH_UP)
            .thenComparing(each -> each.version().vector().toString());
    boolean heldWins = order.compare(held, incoming) >= 0;
    if (held.version().origin().equals(incoming.version().origin())) {
      // One write, touched up by two databases: nothing that a host wrote is lost.
      return heldWins ? Verdict.HELD_WINS : Verdict.INCOMING_WINS;
    }
    return heldWins ? Verdict.HELD_WINS_LOGGED : Verdict.INCOMING_WINS_LOGGED;
  }

  /** Returns the version to store after {@link Verdict#JOIN}. */
  public static Version joined(Version one, Version other) {
    Version later = BY_ORIGIN.compare(one, other) >= 0 ? one : other;
    Dot birth =
        later.birth() != null ? later.birth() : one.birth() != null ? one.birth() : other.birth();
    Version.Kind kind =
        later.kind() == Version.Kind.BASELINE && one.kind() != other.kind()
            ? Version.Kind.WRITE
            : later.kind();
    return new Version(
        one.vector().join(other.vector()),
        later.origin(),
        later.time(),
        birth,
        kind,
        later.edits());
  }

  /** Returns the version to store when one side has won: it replaces both, wherever they are. */
  public static Version picked(Version winner, Version loser, Dot now) {
    Version.Kind kind = winner.kind() == Version.Kind.BASELINE ? Version.Kind.WRITE : winner.kind();
    return new Version(
        replacing(winner, loser, now),
        winner.origin(),
        winner.time(),
        winner.birth(),
        kind,
        winner.edits());
  }

  /** Returns the version to store for new content that replaces two others. */
  public static Version merged(Version held, Version incoming, Dot now, long time) {
    return new Version(replacing(held, incoming, now), now, time, held.birth(), Version.Kind.MERGE);
  }

  private static Knowledge replacing(Version one, Version other, Dot now) {
    return one.vector().join(other.vector()).with(now.replica(), now.tick());
  }

  /** Returns the kind of conflict between two concurrent states. */
  public static ConflictKind kindOf(Contender held, Contender incoming) {
    if (held.deleted() || incoming.deleted()) {
      return ConflictKind.UPDATE_DELETE;
    }
    boolean sameRow =
        Objects.equals(held.version().birth(), incoming.version().birth())
            && held.version().vector().meet(incoming.version().vector()).size() > 0;
    return sameRow ? ConflictKind.UPDATE_UPDATE : ConflictKind.INSERT_INSERT;
  }

  /**
   * One replica's state of a row.
   *
   * @param version its version
   * @param deleted whether it is gone
   * @param knowledge what that replica has seen of the table
   */
  public record Contender(Version version, boolean deleted, Knowledge knowledge) {}

  /** What to do with an incoming row. */
  public enum Verdict {
    /** It is old news. Do nothing. */
    KEEP,
    /** It follows the held row. Store it with its version. */
    TAKE,
    /** Both hold the same. Store the {@link Arbiter#joined} version. */
    JOIN,
    /** The held row replaces its content. Store the {@link Arbiter#picked} version. */
    HELD_WINS,
    /** It replaces the held row's content. Store it with the {@link Arbiter#picked} version. */
    INCOMING_WINS,
    /** As {@link #HELD_WINS}, and log the loser. */
    HELD_WINS_LOGGED,
    /** As {@link #INCOMING_WINS}, and log the loser. */
    INCOMING_WINS_LOGGED,
    /** A real conflict. Ask the resolver, and log the loser. */
    ASK,
    /** Two rows drew the same key. Park the incoming one. */
    TWO_ROWS
  }
}
