package dev.tidemark.sqlserver;

import static dev.tidemark.sqlserver.SqlServerSyntax.TSQL;

import dev.tidemark.api.schema.Column;
import dev.tidemark.api.schema.TableName;
import dev.tidemark.api.schema.TableSchema;
import dev.tidemark.api.schema.ValueKind;
import dev.tidemark.engine.dialect.Capture;
import dev.tidemark.engine.dialect.Syntax;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jooq.Condition;
import org.jooq.Field;
import org.jooq.Name;
import org.jooq.QueryPart;
import org.jooq.impl.DSL;

/** Writes the three triggers of a table. They append to its log, set-based. */
final class Triggers {
  static final String PREFIX = "tidemark_";

  private static final String OLD = "d";
  private static final String NEW = "i";
  private static final List<String> EVENTS = List.of("insert", "update", "delete");

  private final Capture capture;
  private final TableSchema table;

  Triggers(Capture capture) {
    this.capture = capture;
    this.table = capture.table();
  }

  List<String> names() {
    return EVENTS.stream().map(this::name).toList();
  }

  List<String> drop() {
    return EVENTS.stream()
        .map(event -> TSQL.render("drop trigger if exists {0}", qualified(event)))
        .toList();
  }

  List<String> create() {
    return List.of(
        trigger(
            "insert",
            append(
                DSL.inline(Capture.INSERT),
                logged(column -> column(NEW, column), false),
                "inserted as i")),
        trigger("update", onUpdate()),
        trigger(
            "delete",
            append(
                DSL.inline(Capture.DELETE),
                logged(column -> column(OLD, column), true),
                "deleted as d")));
  }

  // NOCOUNT keeps the host's update counts as they were. Its ROWCOUNT would cut the append short.
  private String trigger(String event, QueryPart body) {
    return TSQL.render(
        """
        create trigger {0} on {1} after {2} as
        set nocount on;
        set rowcount 0;
        if {3} in ({4}) return;
        declare @now bigint = datediff_big(millisecond, '19700101', sysutcdatetime());
        {5}\
        """,
        qualified(event),
        TSQL.name(table.name()),
        DSL.keyword(event),
        DSL.sql(Muting.CURRENT),
        DSL.sql(Muting.ALL + ", " + capture.id()),
        body);
  }

  /**
   * Pairs old and new rows by their exact key: a row without a partner is a delete or an insert.
   * The pairs that look unchanged are logged too if they may differ where the trigger cannot see.
   */
  private QueryPart onUpdate() {
    String first = table.primaryKey().getFirst();
    Condition arrived = column(OLD, first).isNull();
    Condition left = column(NEW, first).isNull();
    QueryPart operation =
        DSL.sql(
            "case when {0} then {1} when {2} then {3} else {4} end",
            arrived,
            DSL.inline(Capture.INSERT),
            left,
            DSL.inline(Capture.DELETE),
            DSL.inline(Capture.UPDATE));
    Condition changed = DSL.or(arrived, left, differs());
    QueryPart alike =
        DSL.sql("deleted as d\njoin inserted as i on {0}\nwhere not ({1})", sameKey(), differs());
    return DSL.sql(
        "{0}\nif not exists (select 1 from {1}) return;\n{2}\n{3}",
        append(
            operation,
            logged(
                column -> DSL.field("coalesce({0}, {1})", column(OLD, column), column(NEW, column)),
                true),
            "deleted as d\nfull join inserted as i on {0}\nwhere {1}",
            sameKey(),
            changed),
        alike,
        unseenChange(),
        append(
            DSL.inline(Capture.UPDATE), logged(column -> column(OLD, column), true), "{0}", alike));
  }

  private QueryPart append(QueryPart operation, QueryPart values, String from, QueryPart... parts) {
    return DSL.sql(
        "insert into {0} with (rowlock) ({1})\nselect {2}, @now, {3}\nfrom {4};",
        TSQL.name(capture.log().name()),
        Syntax.names(capture.log().columnNames()),
        operation,
        values,
        DSL.sql(from, parts));
  }

  private QueryPart logged(Function<String, QueryPart> key, boolean hasOldRow) {
    List<QueryPart> values = new ArrayList<>(table.primaryKey().stream().map(key).toList());
    capture
        .watched()
        .forEach(column -> values.add(hasOldRow ? column(OLD, column) : DSL.sql("null")));
    return DSL.list(values);
  }

  private Condition sameKey() {
    List<Condition> conditions = new ArrayList<>();
    for (Column key : table.keyColumns()) {
      Field<Object> before = column(OLD, key.name());
      Field<Object> after = column(NEW, key.name());
      conditions.add(before.eq(after).and(TSQL.identical(key, before, after)));
    }
    return DSL.and(conditions);
  }

  // EXCEPT takes two NULLs as equal.
  private Condition differs() {
    List<Column> compared =
        tracked().filter(column -> NativeType.of(column.type()).isVisibleToTriggers()).toList();
    return compared.isEmpty()
        ? DSL.condition("1 = 0")
        : DSL.condition(
            "exists (\n  select {0}\n  except\n  select {1})",
            exactForms(OLD, compared), exactForms(NEW, compared));
  }

  /**
   * Returns unless the statement set a column that cannot be read, or the table has other columns
   * by now. If it only has more, an update that looks like none has filled those.
   */
  private QueryPart unseenChange() {
    Stream<Condition> notSet =
        tracked()
            .filter(column -> !NativeType.of(column.type()).isVisibleToTriggers())
            .map(column -> DSL.condition("not update({0})", DSL.name(column.name())));
    Field<Integer> count = DSL.inline(table.columns().size());
    // A writer that may not see the catalog counts no columns, and errs on the side of logging.
    return DSL.sql(
        """
        declare @all int, @known int;
        select @all = count(*), @known = count(case when name in ({0}) then 1 end)
        from sys.columns
        where object_id = object_id({1}) and generated_always_type = 0 and is_column_set = 0;
        if {2} begin
          if @all = @known return;
          set @now = {3};
        end;\
        """,
        DSL.list(table.columnNames().stream().map(SqlServerSyntax::literal).toList()),
        TSQL.nameAsText(table.name()),
        DSL.and(Stream.concat(Stream.of(DSL.condition("@known = {0}", count)), notSet).toList()),
        DSL.inline(Capture.FILLED));
  }

  /** A computed column changes only with its inputs, so it counts only if one may be ignored. */
  private Stream<Column> tracked() {
    boolean inputsTracked =
        table.columns().stream()
            .noneMatch(c -> c.insertable() && capture.ignored().contains(c.name()));
    return table.columns().stream()
        .filter(column -> !table.primaryKey().contains(column.name()))
        .filter(column -> !capture.ignored().contains(column.name()))
        .filter(column -> column.kind() != ValueKind.ROW_VERSION)
        .filter(column -> column.insertable() || !inputsTracked);
  }

  private static QueryPart exactForms(String alias, List<Column> columns) {
    return DSL.list(
        columns.stream()
            .flatMap(c -> NativeType.of(c.type()).exactForms(column(alias, c.name())).stream())
            .toList());
  }

  private static Field<Object> column(String alias, String column) {
    return Syntax.field(alias, column);
  }

  private String name(String event) {
    return PREFIX + capture.label().toLowerCase(Locale.ROOT) + "_" + event;
  }

  private Name qualified(String event) {
    return TSQL.name(new TableName(table.name().schema(), name(event)));
  }
}
