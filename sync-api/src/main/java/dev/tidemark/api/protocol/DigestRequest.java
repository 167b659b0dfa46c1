package dev.tidemark.api.protocol;

import dev.tidemark.api.Scope;
import dev.tidemark.api.schema.ColumnType;
import java.util.List;

/**
 * Asks for the hashes of some tables. The replica applies the scope's filters.
 *
 * @param scope the scope
 * @param tables the tables
 * @param baselineOnly whether to leave out the rows that have a version of their own
 */
public record DigestRequest(Scope scope, List<Table> tables, boolean baselineOnly) {
  /**
   * One table to hash.
   *
   * @param selection the table and columns, as the replica names them
   * @param comparedAs for each column, a type that the values of both sides fit
   */
  public record Table(TableSelection selection, List<ColumnType> comparedAs) {}
}
