package dev.tidemark.api;

/** The ways in which two writes, neither made after seeing the other, can clash. */
public enum ConflictKind {
  /** Both sides changed the row. */
  UPDATE_UPDATE,
  /** One side changed the row and the other deleted it. */
  UPDATE_DELETE,
  /** Both sides inserted the key, or held it with other content before they first synced. */
  INSERT_INSERT,
  /** One side deleted the row, and the other has rows that refer to it. */
  PARENT_DELETED,
  /** A long-absent replica still held a row whose delete had been forgotten here. */
  FORGOTTEN_DELETE,
  /** A member wrote a row outside its filter, or one that had left it. */
  OUTSIDE_FILTER,
  /** A column joined the scope while the two sides held different values in it. */
  COLUMN_ADDED,
  /** A repair replaced the row with that of the side which was named as right. */
  REPAIRED
}
