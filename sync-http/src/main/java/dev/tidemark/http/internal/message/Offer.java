package dev.tidemark.http.internal.message;

import dev.tidemark.api.ColumnRules;
import dev.tidemark.api.ScopeTable;
import dev.tidemark.api.SyncDirection;
import dev.tidemark.api.protocol.ScopeSchema;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What an endpoint serves a caller under a scope's name. It is sent once, and then named by a hash
 * of its content, which all processes of a hub agree on.
 *
 * @param schema without its revision and slice
 * @param tables the rules of the schema's tables, in their order
 * @param asMember whether the caller is the served database's hub, and so bound by no rules
 */
public record Offer(
    ScopeSchema schema, List<Rules> tables, boolean asMember, long maxRequestBytes) {

  /**
   * A {@link ScopeTable} without its filter.
   *
   * @param direction null if the table does not travel for this caller
   * @param transformed the columns whose values the caller must convert
   */
  public record Rules(
      String name,
      @Nullable SyncDirection direction,
      ColumnRules columns,
      String localName,
      Map<String, String> localColumns,
      Set<String> transformed) {

    /** Returns the way that both allow, or null if there is none. */
    public static @Nullable SyncDirection common(SyncDirection one, SyncDirection other) {
      return one.allows(other) ? other : other.allows(one) ? one : null;
    }
  }
}
