package dev.tidemark.postgresql;

import static dev.tidemark.postgresql.PostgresSyntax.SQL;

import dev.tidemark.api.schema.TableName;
import dev.tidemark.engine.dialect.Jdbc;
import java.sql.Connection;
import java.sql.SQLException;
import org.jooq.QueryPart;
import org.jooq.impl.DSL;
import org.jspecify.annotations.Nullable;

/** What statements need to know of a table beyond its schema. It is looked up once. */
final class Relation {
  private static final String TRAITS =
      "select relkind = 'p', relhasrules from pg_class where oid = ?::text::regclass";

  // The catalog's row is the snapshot's, while the function tells the file that is there now.
  private static final String REWRITTEN =
      """
      select count(*) from pg_class c
      where c.oid = any(array(select relid::oid from pg_partition_tree(?::text::regclass))
          || ?::text::regclass::oid)
        and c.relfilenode <> pg_relation_filenode(c.oid)
      """;

  private static final String NEW_PARTITION =
      "select %s::int from (select ?::text::regclass) given(host)"
          .formatted(Partitions.someAreNew("host"));

  private final TableName name;
  private final boolean tracking;
  private volatile @Nullable Traits traits;

  Relation(TableName name) {
    this.name = name;
    this.tracking = name.schema().equals(PostgresDdl.SCHEMA);
    this.traits = tracking ? new Traits(false, false) : null;
  }

  Traits traits(Connection connection) throws SQLException {
    Traits known = traits;
    if (known == null) {
      known =
          Jdbc.query(
                  connection,
                  TRAITS,
                  rows -> new Traits(rows.getBoolean(1), rows.getBoolean(2)),
                  SQL.quoted(name))
              .getFirst();
      traits = known;
    }
    return known;
  }

  /** Returns the table as {@code t}: with its partitions, and without tables that inherit it. */
  QueryPart aliased(Connection connection) throws SQLException {
    return DSL.sql(traits(connection).partitioned() ? "{0} t" : "only {0} t", SQL.name(name));
  }

  /**
   * Throws if rows may have been missed. To a snapshot that is older than a TRUNCATE, or than an
   * ALTER TABLE that rewrites it, a table looks empty.
   *
   * @param foundRows whether the read that came up short found any row at all
   */
  void checkNotRewritten(Connection connection, boolean foundRows) throws SQLException {
    if (tracking || (foundRows && !traits(connection).partitioned())) {
      return;
    }
    if (!connection.getAutoCommit()
        && Jdbc.queryLong(connection, REWRITTEN, SQL.quoted(name), SQL.quoted(name)) > 0) {
      throw new SQLException(
          "Table " + name + " was truncated or rewritten while it was being read.", "40001");
    }
  }

  /**
   * Throws if a partition has come since the triggers were made. Its rows must stay unknown to
   * other replicas until a TRUNCATE of it would be logged, and its loss noticed.
   */
  void checkNoNewPartition(Connection connection) throws SQLException {
    if (traits(connection).partitioned()
        && Jdbc.queryLong(connection, NEW_PARTITION, SQL.quoted(name)) > 0) {
      throw new SQLException("Table " + name + " got a new partition during the sync.", "40001");
    }
  }

  record Traits(boolean partitioned, boolean hasRules) {}
}
