package dev.tidemark.postgresql;

import static java.util.stream.Collectors.joining;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.tidemark.engine.dialect.Jdbc;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Notices changes of the catalog by the versions of its rows. An event trigger would be cheaper,
 * but only a superuser may create one.
 *
 * <p>Reading those rows takes a while, so a session keeps a prepared statement that names every
 * table, which the server analyses again after any of them has changed. The literal {@code 'now'}
 * in it then gets a new value, and only then are the rows read.
 */
final class CatalogStamp {
  private static final String HASH = "sum(hashtidextended(ctid, xmin::text::bigint))";

  // What can change without a change to any table that is known. The %s are the types in question.
  private static final String SURROUNDINGS =
      """
      concat_ws(' ', current_schema(), current_user,
        (select count(*) from pg_class where oid >= 16384 and relkind in ('r', 'p') and relpersistence <> 't'),
        (select %s from (
          select xmin, ctid from pg_enum
          union all select xmin, ctid from pg_type where oid = any(%%s)
          union all select xmin, ctid from pg_namespace where nspname !~ '^pg_') v))\
      """
          .formatted(HASH);

  // Objects below 16384 come with the server. Temporary tables come and go, and do not count.
  private static final String EVERYTHING =
      """
      with relations as (
        select oid, xmin, ctid, relkind, relnamespace from pg_class
        where oid >= 16384 and relkind in ('r', 'p', 'i', 'I') and relpersistence <> 't'),
      hosts as (
        select oid from relations where relkind in ('r', 'p')
          and relnamespace is distinct from (select to_regnamespace('%s')::oid)),
      types as (select oid from pg_type where oid >= 16384 and typtype in ('d', 'e'))
      select concat_ws(' ', count(*), %s), %s,
        array(select oid::text from relations where relkind in ('r', 'p')), array(table types)::text
      from (
        select xmin, ctid from relations
        union all select xmin, ctid from pg_attribute
          where attrelid >= 16384 and attrelid in (table hosts) and attnum > 0
        union all select xmin, ctid from pg_attrdef where adrelid in (table hosts)
        union all select xmin, ctid from pg_constraint
          where conrelid >= 16384 and conrelid in (table hosts)
        union all select xmin, ctid from pg_trigger where tgrelid in (table hosts)
        union all select xmin, ctid from pg_rewrite where ev_class in (table hosts)
      ) v
      """
          .formatted(PostgresDdl.SCHEMA, HASH, SURROUNDINGS.formatted("array(table types)"));

  private volatile @Nullable Known known;

  String read(Connection connection) throws SQLException {
    Known last = known;
    // Within a transaction, 'now' stands still.
    Sighting now =
        last != null && connection.getAutoCommit()
            ? Jdbc.query(
                    connection,
                    last.version().watch(),
                    rows -> new Sighting(new CommitStamp(rows.getString(1)), rows.getString(2)),
                    last.at().text())
                .getFirst()
            : new Sighting(CommitStamp.read(connection), null);
    if (last != null && last.at().stillHolds(now.at())) {
      return last.version().stamp();
    }
    Version version =
        last == null ? readAll(connection) : confirm(connection, last.version(), now.plan());
    known = new Known(now.at(), version);
    return version.stamp();
  }

  private static Version confirm(Connection connection, Version last, @Nullable String plan)
      throws SQLException {
    if (plan != null && last.plans().getIfPresent(plan) != null) {
      return last;
    }
    Version version = readAll(connection);
    if (!version.stamp().equals(last.stamp())) {
      return version;
    }
    if (plan != null && plan.endsWith(" " + last.surroundings())) {
      last.plans().put(plan, true);
    }
    return last;
  }

  private static Version readAll(Connection connection) throws SQLException {
    return Jdbc.query(
            connection,
            EVERYTHING,
            rows ->
                new Version(
                    rows.getString(1) + " " + rows.getString(2),
                    rows.getString(2),
                    watch((String[]) rows.getArray(3).getArray(), rows.getString(4)),
                    Caffeine.newBuilder().maximumSize(1024).executor(Runnable::run).build()))
        .getFirst();
  }

  private static String watch(String[] tables, String types) {
    return """
    select at, case when at <> (select ?::text)
      then concat_ws(' ', pg_backend_pid(), date_part('epoch', 'now'::timestamptz), %s) end
    from (%s offset 0) commits(at) where true or array[%s]::regclass[] is null\
    """
        .formatted(
            SURROUNDINGS.formatted("'" + types + "'::oid[]"),
            CommitStamp.QUERY,
            Stream.of(tables).map("'%s'::regclass"::formatted).collect(joining(",")));
  }

  /** Has what the watching statement returned, if it ran and anything had been committed. */
  private record Sighting(CommitStamp at, @Nullable String plan) {}

  private record Known(CommitStamp at, Version version) {}

  /**
   * One state of the catalog.
   *
   * @param watch the statement that names its tables
   * @param plans what that statement has returned while the catalog was in this state
   */
  private record Version(
      String stamp, String surroundings, String watch, Cache<String, Boolean> plans) {}
}
