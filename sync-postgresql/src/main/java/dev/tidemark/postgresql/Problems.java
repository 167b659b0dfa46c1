package dev.tidemark.postgresql;

import static dev.tidemark.postgresql.PostgresSyntax.SQL;

import dev.tidemark.api.schema.TableSchema;
import dev.tidemark.engine.dialect.Jdbc;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;

/** Finds what would keep a database from being tracked, or hide rows from a sync. */
final class Problems {
  private static final int OLDEST_VERSION = 13;

  private static final String OF_DATABASE =
      """
      select format('This database was provisioned with the default schema %%s, and this connection \
      has %%s. A database is one replica: connect with the same search path, and name other tables \
      with their schema.', provisioned, current_schema())
      from (select obj_description(p.oid, 'pg_proc') as provisioned
        from pg_proc p where p.proname = 'text_of' and p.pronamespace = to_regnamespace('%s')::oid) s
      where provisioned <> current_schema()
      """
          .formatted(PostgresDdl.SCHEMA);

  private static final String OF_TABLES =
      """
      select format(p.problem, c.oid::regclass, current_user)
      from unnest(?::text[]) with ordinality given(name, n)
        join pg_class c on c.oid = to_regclass(given.name),
        lateral (values
          (row_security_active(c.oid),
            'Row-level security may hide rows of table %s from role %s. Sync as a role with \
      BYPASSRLS, or as the owner of a table that does not force it.'),
          (c.relpersistence = 'u',
            'Table %s is unlogged, so a crash would empty it untracked. Alter it with SET LOGGED.'),
          (c.relkind = 'p' and $lost,
            'A partition of table %s was detached or dropped, and its rows left untracked. Do that \
      inside the provider''s migrate next time.'),
          (not has_table_privilege(c.oid, 'select'),
            'Table %s cannot be read by role %s. Grant it SELECT, INSERT, UPDATE and DELETE.'),
          (not pg_has_role(c.relowner, 'usage') and not exists (
              select from pg_trigger where tgrelid = c.oid and tgname = 'tidemark_update'),
            'Table %s needs triggers, and role %s does not own it. Provision as its owner.')
        ) p(found, problem)
      where p.found order by given.n
      """
          .replace("$lost", Partitions.someAreLost("c.oid"));

  private Problems() {}

  static List<String> of(Connection connection, List<TableSchema> tables) throws SQLException {
    int version = connection.getMetaData().getDatabaseMajorVersion();
    if (version < OLDEST_VERSION) {
      return List.of(
          "The server is PostgreSQL %d. Upgrade it to %d or later."
              .formatted(version, OLDEST_VERSION));
    }
    Object names = tables.stream().map(table -> SQL.quoted(table.name())).toArray(String[]::new);
    List<String> problems =
        new ArrayList<>(Jdbc.query(connection, OF_DATABASE, rows -> rows.getString(1)));
    problems.addAll(Jdbc.query(connection, OF_TABLES, rows -> rows.getString(1), names));
    return List.copyOf(problems);
  }
}
