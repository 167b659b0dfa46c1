package dev.tidemark.api.protocol;

import dev.tidemark.api.schema.Column;
import dev.tidemark.api.schema.TableName;
import dev.tidemark.api.schema.TableSchema;
import java.util.List;
import java.util.Map;

/**
 * What one side lacks of a scope, as that side is to name and declare it.
 *
 * @param tables the tables to create
 * @param columns the columns to add to tables that exist
 */
public record Additions(List<TableSchema> tables, Map<TableName, List<Column>> columns) {
  /** Nothing. */
  public static final Additions NONE = new Additions(List.of(), Map.of());

  /** Returns whether nothing is lacking. */
  public boolean isEmpty() {
    return tables.isEmpty() && columns.isEmpty();
  }
}
