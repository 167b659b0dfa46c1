package dev.tidemark.postgresql;

import static dev.tidemark.postgresql.PostgresSyntax.SQL;
import static dev.tidemark.postgresql.PostgresSyntax.dollarQuoted;

import dev.tidemark.engine.dialect.Capture;
import dev.tidemark.engine.dialect.Jdbc;
import dev.tidemark.engine.dialect.Transactions;
import java.sql.Connection;
import java.sql.SQLException;
import org.jooq.impl.DSL;

/**
 * Two triggers that let a sync's update keep its values. Triggers fire in the order of their names,
 * so one notes the row before the host's, and the other puts it back after them. They cost every
 * update a little, so only a table with update triggers of the host's gets them.
 */
final class KeepingTriggers {
  private static final String KEEPING = "tidemark.keeping";

  private final Capture capture;

  KeepingTriggers(Capture capture) {
    this.capture = capture;
  }

  String function() {
    return SQL.render(DSL.name(PostgresDdl.SCHEMA, "keep_" + capture.label())) + "()";
  }

  /** Returns a block that creates them, if the table needs them and this role may. */
  String create() {
    String table = SQL.quoted(capture.table().name());
    return """
    declare
      host regclass := %1$s;
      updaters text[] := array(select tgname::text from pg_trigger
        where tgrelid in (select host union select relid from pg_partition_tree(host))
          and tgtype & 16 > 0 and tgconstraint = 0 and tgname <> 'tidemark_update');
    begin
      if updaters <> '{}' and '~tidemark_keep' <> all(updaters)
          and has_schema_privilege('%7$s', 'create')
          and pg_has_role((select relowner from pg_class where oid = host), 'usage') then
        drop function if exists %3$s cascade;
        create function %3$s returns trigger language plpgsql as %4$s;
        create trigger "!tidemark_note" before update on %2$s for each row
          when (current_setting('%5$s', true) = '%6$s') execute function %3$s;
        create trigger "~tidemark_keep" before update on %2$s for each row
          when (current_setting('%5$s', true) = '%6$s') execute function %3$s;
      end if;
    end\
    """
        .formatted(
            dollarQuoted(table),
            table,
            function(),
            dollarQuoted(body(dollarQuoted(SQL.quoted(capture.log().name())))),
            KEEPING,
            capture.id(),
            PostgresDdl.SCHEMA);
  }

  /** Runs updates with the triggers on. The host may have added its own since provisioning. */
  void around(Connection connection, Transactions.Writes updates) throws SQLException {
    Jdbc.execute(connection, "do " + dollarQuoted(create()));
    Jdbc.execute(connection, "set local " + KEEPING + " = '" + capture.id() + "'");
    updates.run();
    Jdbc.execute(connection, "set local " + KEEPING + " = ''");
  }

  // Any role can change a setting, so it counts only for one that may sync. An update from inside
  // a trigger is how one that fires afterwards stamps the row.
  private static String body(String log) {
    return """
    begin
      if not pg_catalog.has_table_privilege(session_user, %s, 'delete') then
        return new;
      elsif pg_catalog.pg_trigger_depth() > 1 then
        return null;
      elsif tg_name = '!tidemark_note' then
        perform pg_catalog.set_config('tidemark.row', new::text, true);
      else
        execute pg_catalog.format('select ($1::%%I.%%I).*', tg_table_schema, tg_table_name)
          into new using pg_catalog.current_setting('tidemark.row');
      end if;
      return new;
    end
    """
        .formatted(log);
  }
}
