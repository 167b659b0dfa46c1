package dev.tidemark.testkit.faults;

/** The ways in which a {@link FaultyDataSource} fails a JDBC call. */
public enum Fault {
  /** The call throws and does nothing. The connection lives on, and so does its transaction. */
  ERROR,
  /** The same, with an {@link OutOfMemoryError}. */
  OUT_OF_MEMORY,
  /** The connection breaks before the call reaches the database. */
  DISCONNECT,
  /** The database does the work, and the connection breaks before it can answer. */
  LOST_ANSWER
}
