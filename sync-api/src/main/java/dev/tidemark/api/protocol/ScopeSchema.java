package dev.tidemark.api.protocol;

import dev.tidemark.api.schema.NameCase;
import dev.tidemark.api.schema.TableName;
import dev.tidemark.api.schema.TableSchema;
import java.util.List;
import java.util.Map;

/**
 * The tables that a scope finds in one database.
 *
 * @param revision a random number that is drawn again whenever the rest may have changed
 * @param product the database product; declarations and native expressions are in its SQL
 * @param nameCase what the database makes of unquoted names
 * @param tables the tables found, with the columns that the scope selects
 * @param listed the table found for each name that the scope lists; a name that found none is
 *     absent
 * @param problems why the scope cannot be synced here, missing tables aside
 * @param shares the tables of which the scope selects less than the whole
 * @param unknownExclusions the columns that the scope excludes and that a table does not have
 * @param dropped what is no longer synced here
 * @param acceptsAdditions whether a peer may have tables and columns created here
 * @param slice a hash of the filters and their parameters, or 0 if there are none
 */
public record ScopeSchema(
    long revision,
    String product,
    NameCase nameCase,
    List<TableSchema> tables,
    Map<String, TableName> listed,
    List<String> problems,
    Map<TableName, Share> shares,
    Map<TableName, List<String>> unknownExclusions,
    Dropped dropped,
    boolean acceptsAdditions,
    long slice) {
  /** Returns this schema with another slice. */
  public ScopeSchema withSlice(long slice) {
    return new ScopeSchema(
        revision,
        product,
        nameCase,
        tables,
        listed,
        problems,
        shares,
        unknownExclusions,
        dropped,
        acceptsAdditions,
        slice);
  }
}
