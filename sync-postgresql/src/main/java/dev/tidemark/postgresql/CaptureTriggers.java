package dev.tidemark.postgresql;

import static dev.tidemark.postgresql.PostgresSyntax.SQL;
import static dev.tidemark.postgresql.PostgresSyntax.block;
import static dev.tidemark.postgresql.PostgresSyntax.dollarQuoted;
import static java.util.stream.Collectors.joining;

import dev.tidemark.api.schema.Column;
import dev.tidemark.engine.dialect.Capture;
import dev.tidemark.postgresql.TriggerFunctions.Event;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jooq.impl.DSL;

/** The triggers that fill one table's pending log. */
final class CaptureTriggers {
  static final Set<String> NAMES =
      Stream.of(Event.values()).map(Event::trigger).collect(Collectors.toUnmodifiableSet());

  private final Capture capture;
  private final TriggerFunctions functions;
  private final String table;
  private final String log;

  CaptureTriggers(Capture capture) {
    this.capture = capture;
    this.functions = new TriggerFunctions(capture);
    this.table = SQL.quoted(capture.table().name());
    this.log = SQL.quoted(capture.log().name());
  }

  /** Returns one statement, so that it is atomic in a script too. */
  String start() {
    List<String> statements = new ArrayList<>();
    // Waits for every writer that the triggers would miss.
    statements.add("lock table " + table + " in share row exclusive mode");
    capture.log().columns(capture.logValueColumns()).forEach(each -> statements.add(retype(each)));
    statements.add(logAttachedRows());
    statements.add(Marks.add(capture) + " where exists (select from " + log + ")");
    statements.add(dropFunctions());
    Stream.of(Event.values()).forEach(event -> statements.add(functions.create(event)));
    statements.add("revoke all on function " + allFunctions() + " from public");
    statements.add(triggers());
    statements.add(new KeepingTriggers(capture).create());
    return block("begin\n" + String.join(";\n", statements) + ";\nend\n");
  }

  List<String> stop() {
    return List.of(dropFunctions(), Marks.remove(capture));
  }

  /** Gives a column of the log the type that the host's has now. Old values may not fit that. */
  private String retype(Column column) {
    Declaration type = Declaration.of(column.type());
    String name = SQL.render(DSL.name(column.name()));
    String alter =
        "alter table %s alter %s type %s%s using "
            .formatted(log, name, type.unlimited(), type.collation());
    return """
    if not exists (select from pg_attribute where attrelid = %s::regclass and attname = %s
        and atttypid = %s::regtype) then
      begin %s; exception when data_exception then %s; end;
    end if\
    """
        .formatted(
            dollarQuoted(log),
            dollarQuoted(column.name()),
            dollarQuoted(type.unlimited()),
            alter + name + "::text::" + type.unlimited(),
            capture.logKeyColumns().contains(column.name()) ? "raise" : alter + "null");
  }

  /** A partition that has come since the last start may have brought rows with it. */
  private String logAttachedRows() {
    return """
    declare
      host regclass := %s;
      part regclass;
    begin
      for part in select relid from pg_partition_tree(host) where isleaf
          and exists (select from pg_trigger where tgrelid = host and tgname = 'tidemark_truncate')
          and not exists (
            select from pg_trigger where tgrelid = relid and tgname = 'tidemark_truncate') loop
        execute %s || part || ' r';
      end loop;
    end\
    """
        .formatted(dollarQuoted(table), dollarQuoted(functions.appendAll(Capture.INSERT)));
  }

  /** Dropping the functions drops the triggers too, whatever their table is now called. */
  private String dropFunctions() {
    return "drop function if exists %s, %s cascade"
        .formatted(allFunctions(), new KeepingTriggers(capture).function());
  }

  /**
   * A trigger for each statement logs many inserted rows in a third of the time, but it misses what
   * is written straight to a partition, or by logical replication. There, one for each row fires.
   */
  private String triggers() {
    return """
    declare
      host regclass := %1$s;
      part regclass;
      stale name;
    begin
      -- It may have been tracked under another name, or as a partition.
      for part, stale in select tgrelid, tgname from pg_trigger
          where tgrelid = any(array(select relid::oid from pg_partition_tree(host)) || host::oid)
            and tgname = any('{%9$s,!tidemark_note,~tidemark_keep}') and tgparentid = 0 loop
        execute format('drop trigger %%I on %%s', stale, part);
      end loop;
      create trigger tidemark_update after update on %2$s for each row execute function %5$s;
      create trigger tidemark_delete after delete on %2$s for each row execute function %6$s;
      alter table %2$s enable always trigger tidemark_update,
        enable always trigger tidemark_delete;
      if (select relkind from pg_class where oid = host) = 'p' then
        create trigger tidemark_insert after insert on %2$s for each row execute function %3$s;
        alter table %2$s enable always trigger tidemark_insert;
        -- A new partition gets copies of the triggers, in the name of whoever creates it.
        execute %8$s || (select relowner::regrole from pg_class where oid = host);
      else
        create trigger tidemark_insert after insert on %2$s for each row
          when (current_setting('session_replication_role') = 'replica') execute function %3$s;
        create trigger tidemark_bulk_insert after insert on %2$s
          referencing new table as inserted for each statement execute function %4$s;
        alter table %2$s enable replica trigger tidemark_insert;
      end if;
      for part in select host union select relid from pg_partition_tree(host) loop
        execute 'create trigger tidemark_truncate before truncate on ' || part
          || ' execute function ' || %7$s || (select count(*) from pg_partition_tree(part)) || ')';
        execute 'alter table ' || part || ' enable always trigger tidemark_truncate';
      end loop;
    end\
    """
        .formatted(
            dollarQuoted(table),
            table,
            functions.name(Event.INSERT),
            functions.name(Event.BULK_INSERT),
            functions.name(Event.UPDATE),
            functions.name(Event.DELETE),
            dollarQuoted(functions.name(Event.TRUNCATE).replaceFirst("\\)$", "")),
            dollarQuoted("grant execute on function " + allFunctions() + " to "),
            Stream.of(Event.values()).map(Event::trigger).collect(joining(",")));
  }

  private String allFunctions() {
    return Stream.of(Event.values()).map(functions::name).collect(joining(", "));
  }
}
