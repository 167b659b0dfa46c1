package dev.tidemark.sqlserver;

import static dev.tidemark.sqlserver.SqlServerSyntax.TSQL;

import dev.tidemark.api.schema.Column;
import dev.tidemark.api.schema.TableSchema;
import dev.tidemark.api.schema.ValueKind;
import dev.tidemark.engine.dialect.Syntax;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jooq.Condition;
import org.jooq.Field;
import org.jooq.Name;
import org.jooq.QueryPart;
import org.jooq.impl.DSL;

/**
 * Writes the set-based statements of one table. Columns go in the order of their names, so that the
 * text, and with it the procedure, is the same in whatever order a scope holds them.
 */
final class SetStatements {
  private static final String ALIAS = "t";
  // Without the hint a small table is scanned, which waits for writers of unrelated rows.
  private static final String BY_KEY = "forceseek";

  private final TableSchema table;

  SetStatements(TableSchema table) {
    this.table = table;
  }

  /** Returns the columns that {@link #select} returns after the probe's number. */
  List<Column> selected() {
    return sorted(table.columns());
  }

  SetStatement select(List<String> by, boolean lock) {
    List<Column> probe = table.columns(by);
    QueryPart fields =
        DSL.list(selected().stream().map(c -> new SqlServerMapping(c).selected(field(c))).toList());
    Function<QueryPart, QueryPart> select =
        source ->
            DSL.sql(
                "select {0}, {1}\nfrom {2}\njoin {3} on {4};",
                SetStatement.number(), fields, source, target(by, lock), equal(probe, probe));
    Optional<Column> touched = lock ? RowLocks.columnToTouch(table) : Optional.empty();
    if (touched.isEmpty()) {
      return statement(lock ? "lock" : "select", probe, select);
    }
    Function<QueryPart, QueryPart> touch =
        source ->
            DSL.sql(
                "update {0} set {1} = {2}\nfrom {3}\njoin {4} on {5};",
                DSL.name(ALIAS),
                DSL.name(touched.get().name()),
                field(touched.get()),
                target(by, true),
                source,
                equal(probe, probe));
    return new SetStatement(
        table.name(),
        "lock",
        probe,
        source ->
            DSL.sql(
                "{0}\n{1}",
                RowLocks.ifUnnoticed(table.name(), touch.apply(source)), select.apply(source)),
        Muting.set("null"));
  }

  SetStatement contains(List<String> by) {
    List<Column> probe = table.columns(by);
    return statement(
        "contains",
        probe,
        source ->
            DSL.sql(
                "select {0}\nfrom {1}\nwhere exists (select 1 from {2} where {3});",
                SetStatement.number(), source, target(by, false), equal(probe, probe)));
  }

  /** Returns the insert. Its last result is the number of rows that the table took. */
  SetStatement insert() {
    List<Column> columns = selected().stream().filter(Column::insertable).toList();
    boolean identity = columns.stream().anyMatch(column -> column.generation().isIdentity());
    String insert = "insert into {0} ({1})\nselect {2}\nfrom {3};\nselect @@rowcount;";
    String off = "set identity_insert {0} off;";
    String template = identity ? "set identity_insert {0} on;\n" + insert + "\n" + off : insert;
    Name name = TSQL.name(table.name());
    QueryPart names = Syntax.names(columns.stream().map(Column::name).toList());
    QueryPart values = DSL.list(columns.stream().map(c -> SetStatement.value(columns, c)).toList());
    return new SetStatement(
        table.name(),
        "insert",
        columns,
        source -> DSL.sql(template, name, names, values, source),
        identity ? TSQL.render(off, name) : "");
  }

  /** Returns the update of some columns. Its source has the key, and then those columns. */
  SetStatement update(List<Column> changed) {
    List<Column> columns =
        Stream.concat(table.keyColumns().stream(), sorted(changed).stream()).toList();
    QueryPart assignments =
        DSL.list(
            sorted(changed).stream()
                .map(c -> assignment(c, SetStatement.carried(columns, c)))
                .toList());
    return byKey("update", DSL.sql("update {0} set {1}", DSL.name(ALIAS), assignments), columns);
  }

  private static QueryPart assignment(Column column, Field<Object> carried) {
    return DSL.sql(
        "{0} = {1}", DSL.name(column.name()), new SqlServerMapping(column).assigned(carried));
  }

  SetStatement delete() {
    return byKey("delete", DSL.sql("delete {0}", DSL.name(ALIAS)), table.keyColumns());
  }

  private SetStatement byKey(String verb, QueryPart action, List<Column> columns) {
    QueryPart target = TSQL.hinted(table.name(), ALIAS, BY_KEY + ", rowlock");
    Condition sameKey = equal(columns, table.keyColumns());
    return statement(
        verb,
        columns,
        source -> DSL.sql("{0}\nfrom {1}\njoin {2} on {3};", action, target, source, sameKey));
  }

  private SetStatement statement(
      String verb, List<Column> source, Function<QueryPart, QueryPart> body) {
    return new SetStatement(table.name(), verb, source, body, "");
  }

  private QueryPart target(List<String> by, boolean lock) {
    List<String> hints = new ArrayList<>();
    if (!table.primaryKey().isEmpty() && by.contains(table.primaryKey().getFirst())) {
      hints.add(BY_KEY);
    }
    if (lock) {
      hints.add("updlock, rowlock");
    }
    return hints.isEmpty()
        ? DSL.sql("{0} as {1}", TSQL.name(table.name()), DSL.name(ALIAS))
        : TSQL.hinted(table.name(), ALIAS, String.join(", ", hints));
  }

  private static Condition equal(List<Column> source, List<Column> compared) {
    return DSL.and(compared.stream().map(c -> equal(c, SetStatement.value(source, c))).toList());
  }

  // Babelfish cannot hash a uniqueidentifier, and compares every pair of rows when it takes a table
  // to be empty, as a log mostly is. It can hash the text. SQL Server seeks, whatever it expects.
  private static Condition equal(Column column, Field<Object> value) {
    Condition same = field(column).eq(value);
    return column.kind() == ValueKind.UUID
        ? same.and("cast({0} as char(36)) = cast({1} as char(36))", field(column), value)
        : same;
  }

  private static Field<Object> field(Column column) {
    return Syntax.field(ALIAS, column.name());
  }

  private static List<Column> sorted(List<Column> columns) {
    return columns.stream().sorted(Comparator.comparing(Column::name)).toList();
  }
}
