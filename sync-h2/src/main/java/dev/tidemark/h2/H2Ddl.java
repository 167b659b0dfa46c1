package dev.tidemark.h2;

import static java.util.stream.Collectors.toSet;

import dev.tidemark.api.schema.Column;
import dev.tidemark.api.schema.ColumnType;
import dev.tidemark.api.schema.Expression;
import dev.tidemark.api.schema.ForeignKey;
import dev.tidemark.api.schema.Index;
import dev.tidemark.api.schema.TableName;
import dev.tidemark.api.schema.TableSchema;
import dev.tidemark.api.schema.ValueKind;
import dev.tidemark.engine.dialect.Capture;
import dev.tidemark.engine.dialect.Ddl;
import dev.tidemark.engine.dialect.Syntax;
import dev.tidemark.h2.internal.CaptureSettings;
import dev.tidemark.h2.internal.CaptureTrigger;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.h2.util.HasSQL;
import org.h2.value.Value;
import org.h2.value.ValueToObjectConverter;
import org.jooq.Name;
import org.jooq.impl.DSL;

/** H2's DDL. Each statement commits, so every list of them can be run again from its start. */
final class H2Ddl extends Ddl {
  static final String SCHEMA = CaptureTrigger.SCHEMA;
  static final String STAGED = "TIDEMARK_NEW_";

  private static final String SESSION_SCHEMA = "TIDEMARK_SESSION_SCHEMA";

  H2Ddl(Syntax syntax) {
    super(syntax);
  }

  @Override
  public TableName trackingTable(String name) {
    return new TableName(SCHEMA, name.toUpperCase(Locale.ROOT));
  }

  @Override
  public boolean isTracking(TableName table) {
    return table.schema().equals(SCHEMA);
  }

  @Override
  public boolean isTransactional() {
    return false;
  }

  @Override
  public List<String> install() {
    return Stream.concat(
            createSchema(SCHEMA).stream(), Stream.of(Routine.values()).map(Routine::create))
        .toList();
  }

  @Override
  public List<String> uninstall() {
    return List.of(syntax().render("drop schema if exists {0} cascade", DSL.name(SCHEMA)));
  }

  @Override
  public Set<String> triggerNames(Capture capture) {
    return Set.of(triggerName(capture));
  }

  private static String triggerName(Capture capture) {
    return CaptureTrigger.PREFIX + capture.label().toUpperCase(Locale.ROOT);
  }

  @Override
  public List<String> startCapture(Capture capture) {
    TableSchema table = capture.table();
    Name host = syntax().name(table.name());
    // H2 fires no trigger for TRUNCATE, but refuses it while any foreign key refers to the table.
    List<Column> guardColumns = capture.log().columns(capture.logKeyColumns());
    List<String> guard = new ArrayList<>();
    for (int i = 0; i < guardColumns.size(); i++) {
      guard.add(
          syntax().render(DSL.name(guardColumns.get(i).name()))
              + " "
              + type(table, table.keyColumns().get(i)));
    }
    guard.add(
        syntax()
            .render(
                "foreign key ({0}) references {1} ({2})",
                Syntax.names(capture.logKeyColumns()),
                syntax().name(asParent(table.name())),
                Syntax.names(table.primaryKey())));
    return List.of(
        syntax()
            .render(
                "comment on table {0} is {1}",
                syntax().name(capture.log().name()), DSL.inline(CaptureSettings.write(capture))),
        syntax()
            .render(
                "create trigger if not exists {0} after insert, update, delete on {1} for each row call {2}",
                trigger(capture), host, DSL.inline(CaptureTrigger.class.getName())),
        withSessionSchema(
            syntax().render("create table if not exists {0} (", guard(capture))
                + String.join(", ", guard)
                + ")"),
        syntax()
            .render(
                "call " + Routine.AWAIT_WRITERS.qualifiedName() + "({0}, {1})",
                DSL.inline(table.name().schema()),
                DSL.inline(table.name().name())));
  }

  @Override
  public List<String> stopCapture(Capture capture) {
    return List.of(
        syntax().render("drop trigger if exists {0}", trigger(capture)),
        syntax().render("drop table if exists {0}", guard(capture)));
  }

  private Name trigger(Capture capture) {
    return syntax().name(new TableName(capture.table().name().schema(), triggerName(capture)));
  }

  private Name guard(Capture capture) {
    return syntax().name(trackingTable("guard_" + capture.label()));
  }

  /** Builds the tables under other names and renames them last, so that none is ever half made. */
  @Override
  public List<String> createTables(List<TableSchema> tables) {
    if (tables.size() == 1
        && tables.getFirst().indexes().isEmpty()
        && tables.getFirst().foreignKeys().isEmpty()) {
      return super.createTables(tables);
    }
    Set<TableName> names = tables.stream().map(TableSchema::name).collect(toSet());
    List<String> statements = new ArrayList<>();
    for (TableSchema table : tables) {
      // H2 refuses even this drop in a schema that does not exist.
      statements.addAll(
          table.name().schema().isEmpty() || isTracking(table.name())
              ? List.of()
              : createSchema(table.name().schema()));
      statements.add(
          syntax().render("drop table if exists {0} cascade", syntax().name(staged(table.name()))));
    }
    statements.addAll(
        super.createTables(tables.stream().map(table -> staged(table, names)).toList()));
    for (TableSchema table : tables) {
      statements.add(
          syntax()
              .render(
                  "alter table {0} rename to {1}",
                  syntax().name(staged(table.name())), syntax().name(table.name())));
    }
    return statements;
  }

  private static TableName staged(TableName name) {
    return new TableName(name.schema(), STAGED + name.name());
  }

  private static TableSchema staged(TableSchema table, Set<TableName> all) {
    List<ForeignKey> keys = new ArrayList<>();
    for (ForeignKey key : table.foreignKeys()) {
      TableName parent = all.contains(key.parent()) ? staged(key.parent()) : key.parent();
      parent = table.name().schema().isEmpty() ? parent : asParent(parent);
      keys.add(
          new ForeignKey(
              key.name(),
              key.columns(),
              parent,
              key.parentColumns(),
              key.onDelete(),
              key.onUpdate()));
    }
    return new TableSchema(
        staged(table.name()), table.columns(), table.primaryKey(), table.indexes(), keys);
  }

  @Override
  protected Name indexName(TableSchema table, Index index) {
    return syntax().name(new TableName(table.name().schema(), index.name()));
  }

  @Override
  protected List<String> addForeignKeys(TableSchema table) {
    return super.addForeignKeys(table).stream().map(this::withSessionSchema).toList();
  }

  // H2 looks for a parent that has no schema in the child's, rather than in the session's.
  private static TableName asParent(TableName table) {
    return table.schema().isEmpty() ? new TableName(SESSION_SCHEMA, table.name()) : table;
  }

  private String withSessionSchema(String statement) {
    String[] parts = statement.split(Pattern.quote(syntax().render(DSL.name(SESSION_SCHEMA))), 2);
    return parts.length == 1
        ? statement
        : syntax()
            .render(
                "execute immediate {0} || quote_ident(current_schema) || {1}",
                DSL.inline(parts[0]), DSL.inline(parts[1]));
  }

  @Override
  public String columnDefinition(TableSchema table, Column column) {
    boolean logged = isTracking(table.name()) && !column.type().declaration().isEmpty();
    return super.columnDefinition(
        table, logged ? Column.of(column.name(), H2Types.widest(column.type()), true) : column);
  }

  @Override
  protected String typeOf(ColumnType type, boolean indexed) {
    return H2Types.declare(type);
  }

  @Override
  protected String defaultOf(Column column, Expression expression) {
    return switch (expression.meaning()) {
      case RANDOM_UUID -> "random_uuid()";
      case NOW ->
          switch (column.kind()) {
            case DATE -> "current_date";
            case TIME -> "localtime";
            case TIME_WITH_OFFSET -> "current_time";
            case TIMESTAMP -> "localtimestamp";
            default -> "current_timestamp";
          };
      case CONSTANT, NATIVE -> {
        Object constant = expression.constant();
        String literal =
            ValueToObjectConverter.objectToValue(null, constant, Value.UNKNOWN)
                .getSQL(HasSQL.NO_CASTS);
        yield column.kind() == ValueKind.JSON ? literal + " format json" : literal;
      }
    };
  }
}
