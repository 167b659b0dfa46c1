package dev.tidemark.engine.dialect;

import dev.tidemark.api.schema.TableSchema;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/**
 * What the triggers of one table need to know.
 *
 * <p>They append to the log, in the writer's transaction, one entry for each row inserted, deleted
 * or changed in any column that is not ignored, columns added later too. A changed key, even in
 * letter case alone, is a delete of the old one and an insert of the new. An entry is an {@link
 * #OPERATION}, a {@link #TIME}, the key and, unless it is an insert, what the watched columns held
 * before the write.
 *
 * @param id a positive number that the table's name gives, unique in the database
 * @param label the table's name cut down to ASCII letters and digits, with the id, in 32 characters
 *     at most: a part for the names of its tracking objects
 * @param table the host's table
 * @param log the pending log, which has no key and no index; the table may have further columns
 * @param watched the columns that filters read
 * @param ignored the columns that no scope syncs
 */
public record Capture(
    int id,
    String label,
    TableSchema table,
    TableSchema log,
    List<String> watched,
    Set<String> ignored) {
  /** The log's column that holds {@link #INSERT}, {@link #UPDATE} or {@link #DELETE}. */
  public static final String OPERATION = "operation";

  /** The log's column that holds the time of the write, in milliseconds since the epoch. */
  public static final String TIME = "written_at";

  /** The key has come into the table. */
  public static final int INSERT = 1;

  /** The key's row has changed. */
  public static final int UPDATE = 0;

  /** The key has left the table. */
  public static final int DELETE = -1;

  /**
   * Stands for the {@link #TIME} of an update that changes only columns which were added after the
   * triggers were made. Filling a new column is not to conflict with edits of the others.
   */
  public static final long FILLED = 0;

  /** Returns the log's columns for the key, in the order of the table's primary key. */
  public List<String> logKeyColumns() {
    return logValueColumns().subList(0, table.primaryKey().size());
  }

  /** Returns the log's columns for the key, and then those for the watched columns. */
  public List<String> logValueColumns() {
    return log.columnNames().subList(2, log.columns().size());
  }

  /** Returns the host's columns whose values go into {@link #logValueColumns}, in that order. */
  public List<String> loggedColumns() {
    return Stream.concat(table.primaryKey().stream(), watched.stream()).toList();
  }
}
