package dev.tidemark.api;

/**
 * A row that two replicas do not hold alike.
 *
 * @param table the table, as the local side names it
 * @param key the row's primary key
 * @param kind how it differs
 */
public record RowDifference(String table, Row key, Kind kind) {
  /** The ways in which a row can differ. */
  public enum Kind {
    /** Only the local side has it. */
    ONLY_LOCAL,
    /** Only the remote side has it. */
    ONLY_REMOTE,
    /** Both have it, with other values. */
    OTHER_VALUES;

    /** Returns the kind of a row that only this side has. */
    public static Kind onlyAt(Side side) {
      return side == Side.LOCAL ? ONLY_LOCAL : ONLY_REMOTE;
    }
  }
}
