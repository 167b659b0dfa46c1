package dev.tidemark.postgresql;

import dev.tidemark.engine.dialect.Capture;

/**
 * The functions that keep the host writing between its ALTER TABLE and the next sync.
 *
 * <p>Those that look at a table are declared immutable, so that they run only when a trigger's
 * statement is planned, which it is again after each change of the table.
 */
final class Alterations {
  /** Gives the types of some columns, or null if one is gone. */
  static final String TYPES_OF = PostgresDdl.SCHEMA + ".types_of";

  /** Tells whether a column that a trigger names has been renamed, dropped or given a new type. */
  static final String IS_ALTERED = PostgresDdl.SCHEMA + ".is_altered";

  /** Tells whether a table has all of some columns, and more. */
  static final String HAS_MORE_COLUMNS = PostgresDdl.SCHEMA + ".has_more_columns";

  /**
   * Logs a row of an altered table, slowly. It finds a renamed key, and leaves out other values.
   */
  static final String APPEND = PostgresDdl.SCHEMA + ".append_altered";

  static final String ALL = String.join(", ", TYPES_OF, IS_ALTERED, HAS_MORE_COLUMNS, APPEND);

  // A dump gives tables new OIDs, and then the one in a trigger may be that of any other object.
  static final String CREATE =
      """
      create function %1$s(host regclass, names text[]) returns text
      language plpgsql immutable set search_path = pg_catalog, pg_temp as $body$
      declare
        types text;
      begin
        execute format('select array[%%s]::text from (select (null::%%s).*) r',
          (select string_agg(format('pg_typeof(r.%%I)', name), ', ') from unnest(names) name), host)
          into types;
        return types;
      exception when undefined_column then
        return null;
      end $body$;

      create function %2$s(host regclass, own_function text, names text[], types text)
      returns boolean language sql immutable set search_path = pg_catalog, pg_temp as $body$
        select case when exists (select from pg_trigger t join pg_proc p on p.oid = t.tgfoid
            where t.tgrelid = host and p.proname = own_function)
          then %1$s(host, names) is distinct from types else false end $body$;

      create function %3$s(host regclass, names text[])
      returns boolean language sql immutable set search_path = pg_catalog, pg_temp as $body$
        select case when count(*) > cardinality(names) and array_agg(attname::text) @> names
            and exists (select from pg_trigger where tgrelid = host and tgname = 'tidemark_delete')
          then %1$s(host, names) is not null else false end
        from pg_attribute where attrelid = host and attnum > 0 and not attisdropped $body$;

      create function %4$s(host oid, log text, targets text[], names text[], key_size int,
        old_row jsonb, new_row jsonb) returns void
      language plpgsql set search_path = pg_catalog, pg_temp as $body$
      declare
        renamed boolean := false;
        same boolean := true;
        operation int;
        source jsonb;
        width int;
      begin
        for i in 1 .. key_size loop
          if coalesce(old_row, new_row) -> names[i] is null then
            renamed := true;
            names[i] := (select attname from pg_index join pg_attribute
              on attrelid = indrelid and attnum = indkey[i - 1] where indrelid = host and indisprimary);
            if names[i] is null then
              return; -- The key is gone, and the next sync stops.
            end if;
          end if;
          same := same and coalesce(old_row ->> names[i] = new_row ->> names[i], false);
        end loop;
        for operation, source in
            select * from (values (case when same then %5$s else %6$s end, old_row),
              (%7$s, case when not same then new_row end)) v where column2 is not null loop
          foreach width in array array[cardinality(names), key_size] loop
            begin
              execute format('insert into %%1$s select * from jsonb_populate_record(null::%%1$s, $1)', log)
              using jsonb_build_object('%8$s', operation,
                  '%9$s', (date_part('epoch', clock_timestamp()) * 1000)::bigint)
                || (select jsonb_object_agg(targets[n], source -> names[n])
                  from generate_series(1, width) n);
              exit;
            exception when data_exception then
              if width = key_size and not renamed then
                raise;
              end if;
            end;
          end loop;
        end loop;
      end $body$;
      """
          .formatted(
              TYPES_OF,
              IS_ALTERED,
              HAS_MORE_COLUMNS,
              APPEND,
              Capture.UPDATE,
              Capture.DELETE,
              Capture.INSERT,
              Capture.OPERATION,
              Capture.TIME);

  private Alterations() {}
}
