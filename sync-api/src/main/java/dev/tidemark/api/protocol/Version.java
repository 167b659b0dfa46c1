package dev.tidemark.api.protocol;

import dev.tidemark.api.Knowledge;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The history of one row, as far as deciding about it needs.
 *
 * @param vector every write that this state of the row has seen or replaced
 * @param origin the write that made its content
 * @param time when that write was made, in milliseconds since the epoch
 * @param birth the insert that began the row, or null if it dates from a baseline
 * @param kind how the content came about
 * @param edits in a table that merges columns, the write that last changed each, by its name in
 *     lower case; those not listed were last changed by the entry for the empty name, or never. If
 *     it has no entries, all count as changed by the origin
 */
public record Version(
    Knowledge vector,
    Dot origin,
    long time,
    @Nullable Dot birth,
    Kind kind,
    Map<String, Dot> edits) {

  /** Creates a version of the row as a whole. */
  public Version(Knowledge vector, Dot origin, long time, @Nullable Dot birth, Kind kind) {
    this(vector, origin, time, birth, kind, Map.of());
  }

  /** Returns the version with which a replica tells a member to let go of a row. */
  public static Version evicted(Dot now) {
    return new Version(Knowledge.of(now.replica(), now.tick()), now, 0, null, Kind.EVICTED);
  }

  /** Returns the version of the rows that nobody has written since their table was provisioned. */
  public static Version baseline(Knowledge vector) {
    Dot first = new Dot(vector.replicaAt(0), vector.tickAt(0));
    return new Version(vector, first, 0, null, Kind.BASELINE);
  }

  /** Returns this version with another vector. */
  public Version withVector(Knowledge vector) {
    return new Version(vector, origin, time, birth, kind, edits);
  }

  /** Returns this version with other edits. */
  public Version withEdits(Map<String, Dot> edits) {
    return new Version(vector, origin, time, birth, kind, edits);
  }

  /** How a row's content came about. */
  public enum Kind {
    /** It was there before tracking began, alike at every replica in the vector. */
    BASELINE,
    /** A host wrote it. */
    WRITE,
    /** A resolver merged it. */
    MERGE,
    /** A database altered the origin's content while a sync applied it, as a trigger does. */
    TOUCH_UP,
    /** The row has left a filter. It is gone here and below, and lives on above. */
    EVICTED
  }
}
