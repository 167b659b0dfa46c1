package dev.tidemark.api.protocol;

import dev.tidemark.api.schema.TableName;
import java.util.List;
import java.util.Map;

/**
 * What a replica once synced and no longer does. A sync leaves it out, rather than create it again.
 *
 * @param tables the tables that have been dropped
 * @param columns the columns that have been dropped, and the new names of excluded ones
 */
public record Dropped(List<TableName> tables, Map<TableName, List<String>> columns) {
  /** Nothing. */
  public static final Dropped NONE = new Dropped(List.of(), Map.of());
}
