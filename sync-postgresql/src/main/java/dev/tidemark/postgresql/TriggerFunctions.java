package dev.tidemark.postgresql;

import static dev.tidemark.postgresql.PostgresSyntax.SQL;
import static dev.tidemark.postgresql.PostgresSyntax.dollarQuoted;
import static java.util.stream.Collectors.joining;

import dev.tidemark.api.schema.Column;
import dev.tidemark.api.schema.ValueKind;
import dev.tidemark.engine.dialect.Capture;
import dev.tidemark.engine.dialect.Syntax;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jooq.impl.DSL;

/**
 * The functions that one table's triggers call.
 *
 * <p>They run with the rights of their owner, so that writers need no grant. A function that sets
 * its own search path takes half as long again, so these name the schema of every table, function
 * and operator instead, and nothing on the writer's path can stand in for one.
 */
final class TriggerFunctions {
  /** The setting that holds the id of the table whose writes are not to be logged. */
  static final String MUTED = "tidemark.muted";

  private static final String NOW =
      "pg_catalog.date_part('epoch', pg_catalog.clock_timestamp()) operator(pg_catalog.*) 1000";

  // Reading the clock inside an insert adds a step to its plan that costs a third of the trigger.
  private static final String TAKE_TIME = "written_at := " + NOW + ";\n  ";
  private static final String TAKEN_TIME = "own.written_at";
  // No name can hold this character. What stands between two is computed as a function is created.
  private static final String COMPUTED = "\0";

  private final Capture capture;
  private final String log;
  private final String host;
  private final String altered;

  TriggerFunctions(Capture capture) {
    String table = dollarQuoted(SQL.quoted(capture.table().name())) + "::regclass";
    String logged = array(capture.loggedColumns());
    this.capture = capture;
    this.log = SQL.quoted(capture.log().name());
    // A statement that holds this constant is planned again after each change of the table.
    this.host = "'" + computed(table + "::oid") + "'::pg_catalog.regclass";
    this.altered =
        "%s(%s, %s, %s, %s)"
            .formatted(
                Alterations.IS_ALTERED,
                host,
                dollarQuoted(plainName(Event.DELETE)),
                logged,
                computed(
                    "quote_literal(%s(%s, %s))".formatted(Alterations.TYPES_OF, table, logged)));
  }

  /** Returns the PL/pgSQL that creates the function of an event. */
  String create(Event event) {
    // Any role can change the setting, so it counts only for one that could empty the log anyway.
    String body =
        """

        <<own>> declare
          entry pg_catalog.jsonb;
          written_at pg_catalog.int8;
        begin
          if pg_catalog.current_setting('%s', true) operator(pg_catalog.=) '%s' then
            if pg_catalog.has_table_privilege(session_user, %s::pg_catalog.regclass, 'delete') then
              return null;
            end if;
          end if;
          %s
          %s
          return null;
        end
        """
            .formatted(MUTED, capture.id(), dollarQuoted(log), work(event), Marks.once(capture));
    String[] parts =
        "create function %s returns trigger language plpgsql security definer%s as %s"
            .formatted(
                name(event),
                event == Event.TRUNCATE ? " set row_security = off" : "",
                dollarQuoted(body))
            .split(COMPUTED, -1);
    return IntStream.range(0, parts.length)
        .mapToObj(i -> i % 2 == 0 ? dollarQuoted(parts[i]) : parts[i])
        .collect(joining(" || ", "execute ", ""));
  }

  String name(Event event) {
    return SQL.render(DSL.name(PostgresDdl.SCHEMA, plainName(event))) + "()";
  }

  /** Returns the start of a statement that logs each row of a source, which must be called r. */
  String appendAll(int operation) {
    return appendAll(operation, NOW);
  }

  private String appendAll(int operation, String time) {
    return "%s select %s from ".formatted(intoLog(operation), entry(operation, time, "r"));
  }

  private String work(Event event) {
    String inserted = "pg_catalog.to_jsonb(new)";
    String deleted = "pg_catalog.to_jsonb(old)";
    return switch (event) {
      case INSERT ->
          TAKE_TIME
              + unlessAltered(
                  append(Capture.INSERT, TAKEN_TIME, "new"), appendAltered("null", inserted));
      case DELETE ->
          TAKE_TIME
              + unlessAltered(
                  append(Capture.DELETE, TAKEN_TIME, "old"), appendAltered(deleted, "null"));
      case BULK_INSERT ->
          TAKE_TIME
              + unlessAltered(
                  appendAll(Capture.INSERT, TAKEN_TIME)
                      + "inserted r where "
                      + host
                      + " is not null;",
                  forEach("select pg_catalog.to_jsonb(r.*) from inserted r", "null", "entry"))
              + "\n  if not found then return null; end if;";
      // Whole rows are compared as bytes: that takes any type, and columns that are added later.
      case UPDATE ->
          evenOutIgnored()
              + "if old operator(pg_catalog.*=) new then return null; end if;\n  "
              + TAKE_TIME
              + unlessAltered(onChange(), appendAltered(deleted, inserted));
      case TRUNCATE -> onTruncate();
    };
  }

  private String unlessAltered(String usually, String otherwise) {
    return "if %s then\n    %s\n  else\n    %s\n  end if;".formatted(altered, otherwise, usually);
  }

  private String onChange() {
    List<String> known = capture.table().columnNames();
    return """
    if not %s then
          %s
          %s
        elsif %s(%s, %s) then
          %s
        else
          %s
        end if;\
    """
        .formatted(
            keyIsUnchanged(),
            append(Capture.DELETE, TAKEN_TIME, "old"),
            append(Capture.INSERT, TAKEN_TIME, "new"),
            Alterations.HAS_MORE_COLUMNS,
            host,
            array(known),
            append(
                Capture.UPDATE,
                "case when %s then %s else %s end"
                    .formatted(unchanged(known), Capture.FILLED, TAKEN_TIME),
                "old"),
            append(Capture.UPDATE, TAKEN_TIME, "old"));
  }

  /** Numbers and UUIDs are equal only if they are the same, and that is quicker to ask. */
  private String keyIsUnchanged() {
    List<Column> key = capture.table().keyColumns();
    return key.stream()
            .map(Column::kind)
            .allMatch(Set.of(ValueKind.INTEGER, ValueKind.UUID)::contains)
        ? key.stream()
            .map(column ->
                "old.%1$s operator(pg_catalog.=) new.%1$s"
                    .formatted(SQL.render(DSL.name(column.name()))))
            .collect(joining(" and ", "((", " and " + host + " is not null) is true)"))
        : unchanged(capture.table().primaryKey());
  }

  private String unchanged(List<String> names) {
    return "(pg_catalog.record_image_eq(row(%s), row(%s)) and %s is not null)"
        .formatted(columns("old", names), columns("new", names), host);
  }

  /** The row is stored by now, so this changes a copy. A column may be renamed or gone. */
  private String evenOutIgnored() {
    return capture.ignored().stream()
        .filter(column -> !capture.table().primaryKey().contains(column))
        .sorted()
        .map(column -> SQL.render(DSL.name(column)))
        .map(
            ("begin new.%1$s := old.%1$s;"
                    + " exception when undefined_column or datatype_mismatch then null; end;\n  ")
                ::formatted)
        .collect(joining());
  }

  /** It fires for each partition too. An older snapshot would not show all the rows that go. */
  private String onTruncate() {
    String rows =
        "pg_catalog.concat(%s, pg_catalog.format('only %%I.%%I r', tg_table_schema, tg_table_name))";
    return """
    if pg_catalog.current_setting('transaction_isolation')
          operator(pg_catalog.=) any ('{repeatable read,serializable}') then
        raise feature_not_supported using message = pg_catalog.format(
          'Table %%s is synced, so TRUNCATE needs a READ COMMITTED transaction.', tg_table_name),
          hint = 'Use DELETE, or truncate at that isolation level.';
      end if;
      -- A detached partition keeps this trigger, and loses the others.
      if not exists (select from pg_catalog.pg_trigger
          where tgrelid operator(pg_catalog.=) tg_relid
            and tgname operator(pg_catalog.=) 'tidemark_delete') then
        return null;
      end if;
      %s\
    """
        .formatted(
            unlessAltered(
                "execute " + rows.formatted(dollarQuoted(appendAll(Capture.DELETE))) + ";",
                forEach(
                    "execute " + rows.formatted("'select pg_catalog.to_jsonb(r.*) from '"),
                    "entry",
                    "null")));
  }

  private String forEach(String query, String before, String after) {
    return "for entry in %s loop %s end loop;".formatted(query, appendAltered(before, after));
  }

  private String appendAltered(String before, String after) {
    return "perform %s(tg_relid, %s, %s, %s, %s, %s, %s);"
        .formatted(
            Alterations.APPEND,
            dollarQuoted(log),
            array(capture.logValueColumns()),
            array(capture.loggedColumns()),
            capture.table().primaryKey().size(),
            before,
            after);
  }

  private String append(int operation, String time, String row) {
    return "%s select %s where %s is not null;"
        .formatted(intoLog(operation), entry(operation, time, row), host);
  }

  private String intoLog(int operation) {
    List<String> values =
        operation == Capture.INSERT ? capture.logKeyColumns() : capture.logValueColumns();
    List<String> columns =
        Stream.concat(Stream.of(Capture.OPERATION, Capture.TIME), values.stream()).toList();
    return "insert into " + log + " (" + SQL.render(Syntax.names(columns)) + ")";
  }

  private String entry(int operation, String time, String row) {
    List<String> values =
        operation == Capture.INSERT ? capture.table().primaryKey() : capture.loggedColumns();
    return operation + ", " + time + ", " + columns(row, values);
  }

  private String plainName(Event event) {
    return event.word() + "_" + capture.label();
  }

  private static String columns(String row, List<String> names) {
    return names.stream()
        .map(name -> row + "." + SQL.render(DSL.name(name)))
        .collect(joining(", "));
  }

  private static String array(List<String> names) {
    return names.stream().map(PostgresSyntax::dollarQuoted).collect(joining(", ", "array[", "]"));
  }

  private static String computed(String expression) {
    return COMPUTED + expression + COMPUTED;
  }

  /** What a trigger fires for. */
  enum Event {
    INSERT,
    BULK_INSERT,
    UPDATE,
    DELETE,
    TRUNCATE;

    String trigger() {
      return "tidemark_" + word();
    }

    private String word() {
      return name().toLowerCase(Locale.ROOT);
    }
  }
}
