package dev.tidemark.testkit;

/** Something that a test needs and that not every database product has. */
public enum Capability {
  /** One transaction can commit while another that has written stays open. */
  CONCURRENT_WRITERS,
  /** A query does not wait for an open transaction that has written its rows. */
  UNBLOCKED_READS,
  /** Tables can live in schemas made by {@code CREATE SCHEMA}. */
  SCHEMAS,
  /** Two tables can have names that differ in letter case alone. */
  CASE_SENSITIVE_NAMES,
  /** A quoted name can hold a closing bracket. */
  BRACKETS_IN_NAMES,
  /** {@link Placeholder#CASELESS_TEXT} works. */
  CASELESS_TEXT,
  /** {@link Placeholder#EXACT_TEXT} works. */
  EXACT_TEXT,
  /** Keys that differ only in trailing spaces are distinct. */
  DISTINCT_TRAILING_SPACES,
  /** {@link Placeholder#COMPUTED} works. */
  COMPUTED_COLUMNS,
  /** A computed column can be the primary key. */
  COMPUTED_KEYS,
  /** {@link Placeholder#ROW_VERSION} works. */
  ROW_VERSIONS,
  /** {@link Placeholder#IDENTITY} works. */
  IDENTITY_OUTSIDE_KEY,
  /** The counter of a generated key can stay below keys that its table holds. */
  KEY_RANGES,
  /** {@code CREATE UNIQUE INDEX ... WHERE} works. */
  PARTIAL_INDEXES,
  /** One {@code UPDATE} can move keys onto values that it vacates, as {@code id = id + 1} does. */
  KEY_SHIFTS,
  /** A timestamp can hold seven digits of a second. */
  SEVEN_DIGIT_FRACTIONS,
  /** {@link Placeholder#TIMESTAMP_TZ} keeps the offset, and not only the instant. */
  STORED_OFFSETS,
  /** Text longer than its column's size is refused. */
  ENFORCED_LENGTHS,
  /** {@code TRUNCATE TABLE} exists. */
  TRUNCATE,
  /** The database tells how much space a table takes. */
  STORAGE_SIZES,
  /** The triggers of {@link DatabaseFactory} work. */
  HOST_TRIGGERS
}
