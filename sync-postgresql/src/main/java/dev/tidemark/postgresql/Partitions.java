package dev.tidemark.postgresql;

/**
 * Notices partitions that have come or gone. The server copies row triggers to a new partition, but
 * not the one for TRUNCATE, and nothing fires when a partition takes its rows away.
 *
 * <p>A partition is <em>armed</em> once it has that trigger, whose argument counts the armed ones.
 */
final class Partitions {
  private Partitions() {}

  /** Returns the condition that a tracked table lacks a partition that was armed. */
  static String someAreLost(String table) {
    // One that was detached and attached again has row triggers that are newer than its own.
    String armed =
        """
        (select count(*) from pg_partition_tree(%s) p
          join pg_trigger own on own.tgrelid = p.relid and own.tgname = 'tidemark_truncate'
          join pg_trigger copy on copy.tgrelid = p.relid and copy.tgname = 'tidemark_delete'
          where copy.oid < own.oid)\
        """
            .formatted(table);
    return compared(table, armed + " < ");
  }

  /** Returns the condition that a tracked table has more partitions than were armed. */
  static String someAreNew(String table) {
    return compared(table, "(select count(*) from pg_partition_tree(" + table + ")) > ");
  }

  private static String compared(String table, String comparison) {
    return "coalesce((select %s from pg_trigger t where t.tgrelid = %s and t.tgname = 'tidemark_truncate'), false)"
        .formatted(comparison + "split_part(encode(t.tgargs, 'escape'), chr(92), 1)::int", table);
  }
}
