package dev.tidemark.postgresql;

import dev.tidemark.api.schema.TableName;
import dev.tidemark.engine.dialect.Jdbc;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/**
 * The untracked tables that inherit from others. The host sees their rows in the parent, and a sync
 * does not, so it stops rather than leave them out.
 */
final class Heirs {
  private static final String QUERY =
      """
      with recursive heirs(root, heir) as (
        select inhparent, inhrelid from pg_inherits i join pg_class c on c.oid = i.inhrelid
          where not c.relispartition and c.relkind in ('r', 'f') and c.relpersistence <> 't'
        union select root, inhrelid from heirs join pg_inherits on inhparent = heir)
      select root, heir::regclass::text from heirs
      where not exists (select from pg_trigger where tgrelid = heir and tgname = 'tidemark_delete')
      """;

  private Heirs() {}

  /** Returns the quoted names of each table's heirs, by its OID. */
  static Map<Long, List<String>> read(Connection connection) throws SQLException {
    return Jdbc.query(connection, QUERY, rows -> Map.entry(rows.getLong(1), rows.getString(2)))
        .stream()
        .collect(
            Collectors.groupingBy(
                Map.Entry::getKey, Collectors.mapping(Map.Entry::getValue, Collectors.toList())));
  }

  static void checkEmpty(Connection connection, TableName parent, List<String> heirs)
      throws SQLException {
    for (String heir : heirs) {
      if (Jdbc.queryLong(connection, "select 1 from only " + heir + " limit 1") > 0) {
        throw new SQLException(
            ("Table %s inherits from the synced table %s, and its rows would be left out. Give it a"
                    + " primary key and add it to a scope, or move its rows into the parent.")
                .formatted(heir, parent));
      }
    }
  }
}
