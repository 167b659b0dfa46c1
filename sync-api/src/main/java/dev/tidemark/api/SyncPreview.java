package dev.tidemark.api;

import java.util.List;

/**
 * What a sync would do now.
 *
 * @param scope the scope's name
 * @param preparations what it would create, start tracking or load whole, in words
 * @param tables the changes that are waiting, in the tables that have been synced before
 */
public record SyncPreview(String scope, List<String> preparations, List<Table> tables) {
  /** Copies the lists. */
  public SyncPreview {
    preparations = List.copyOf(preparations);
    tables = List.copyOf(tables);
  }

  /**
   * The changes that are waiting in one table.
   *
   * @param table the table, as the local side names it
   * @param uploads how many rows the local side would send
   * @param downloads how many the remote side would
   */
  public record Table(String table, long uploads, long downloads) {}
}
