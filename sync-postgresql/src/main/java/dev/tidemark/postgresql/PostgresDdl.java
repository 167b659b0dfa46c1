package dev.tidemark.postgresql;

import static dev.tidemark.postgresql.PostgresSyntax.SQL;
import static dev.tidemark.postgresql.PostgresSyntax.block;
import static dev.tidemark.postgresql.PostgresSyntax.dollarQuoted;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.tidemark.api.InvalidSettingException;
import dev.tidemark.api.schema.Column;
import dev.tidemark.api.schema.ColumnType;
import dev.tidemark.api.schema.Expression;
import dev.tidemark.api.schema.Generation;
import dev.tidemark.api.schema.Index;
import dev.tidemark.api.schema.TableName;
import dev.tidemark.api.schema.TableSchema;
import dev.tidemark.api.schema.ValueKind;
import dev.tidemark.engine.dialect.Capture;
import dev.tidemark.engine.dialect.Ddl;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jooq.Name;
import org.jooq.impl.DSL;

/** Creates and drops tables and tracking objects. */
final class PostgresDdl extends Ddl {
  /** Not plain {@code tidemark}: that would become the default schema of a role of that name. */
  static final String SCHEMA = "tidemark_tracking";

  /** The function that gives a value's text in one form, whatever the session's settings. */
  static final String TEXT_OF = SCHEMA + ".text_of";

  private static final int MAX_NAME_BYTES = 63;

  private volatile Map<TableName, String> partitions = Map.of();

  PostgresDdl() {
    super(SQL);
  }

  @Override
  public TableName trackingTable(String name) {
    return new TableName(SCHEMA, name);
  }

  @Override
  public boolean isTracking(TableName table) {
    return table.schema().equals(SCHEMA);
  }

  @Override
  public List<String> install() {
    return List.of(
        block(
            """
            begin
              if to_regnamespace('%1$s') is null then
                create schema %1$s;
              end if;
              if to_regproc('%2$s') is null then
                create function %2$s(anyelement) returns text language sql stable strict
                  set timezone = 'UTC' set datestyle = 'ISO' set intervalstyle = 'postgres'
                  set bytea_output = 'hex' set extra_float_digits = 3
                  as 'select pg_catalog.concat($1)';
                -- Tracked tables are known by names that leave this schema out.
                execute format('comment on function %2$s is %%L', current_schema());
                create table %3$s (table_id integer not null);
                %4$s
              end if;
            end
            """
                .formatted(SCHEMA, TEXT_OF, Marks.TABLE, Alterations.CREATE)));
  }

  @Override
  public List<String> uninstall() {
    return List.of(
        "drop function if exists " + TEXT_OF + ", " + Alterations.ALL,
        "drop table if exists " + Marks.TABLE,
        "drop schema if exists " + SCHEMA);
  }

  @Override
  public Set<String> triggerNames(Capture capture) {
    return CaptureTriggers.NAMES;
  }

  @Override
  public List<String> startCapture(Capture capture) {
    return List.of(new CaptureTriggers(capture).start());
  }

  /** The server copies row triggers to a new partition, but not the one for TRUNCATE. */
  @Override
  public String captureRevision(Capture capture) {
    return partitions.getOrDefault(capture.table().name(), "");
  }

  /** Takes the partitions of each table, as the catalog last showed them. */
  void notePartitions(Map<TableName, String> found) {
    partitions = Map.copyOf(found);
  }

  @Override
  public List<String> stopCapture(Capture capture) {
    return new CaptureTriggers(capture).stop();
  }

  @Override
  public List<String> createTables(List<TableSchema> tables) {
    tables.forEach(table -> checkLength(table, table.name().name()));
    List<String> statements =
        createEnums(tables.stream().flatMap(table -> table.columns().stream()));
    statements.addAll(super.createTables(tables));
    return statements;
  }

  @Override
  public List<String> addColumn(TableSchema table, Column column) {
    List<String> statements = createEnums(Stream.of(column));
    statements.addAll(super.addColumn(table, column));
    return statements;
  }

  /** With "if not exists" alone, it would take the right to create schemas even if it is there. */
  @Override
  protected List<String> createSchema(String schema) {
    String name = SQL.render(DSL.name(schema));
    return List.of(
        block(
            "begin if to_regnamespace(%s) is null then create schema %s; end if; end"
                .formatted(dollarQuoted(name), name)));
  }

  private static List<String> createEnums(Stream<Column> columns) {
    return new ArrayList<>(
        columns
            .map(column -> Declaration.of(column.type()))
            .filter(Declaration::isEnum)
            .map(PostgresDdl::createEnum)
            .distinct()
            .toList());
  }

  private static String createEnum(Declaration type) {
    return block(
        """
        declare
          parts text[] := parse_ident(%1$s);
        begin
          if cardinality(parts) > 1 and to_regnamespace(quote_ident(parts[1])) is null then
            execute format('create schema %%I', parts[1]);
          end if;
          if to_regtype(%1$s) is null then
            create type %2$s as enum %3$s;
          end if;
        end
        """
            .formatted(dollarQuoted(type.element()), type.element(), type.labels()));
  }

  @Override
  public String columnDefinition(TableSchema table, Column column) {
    checkLength(table, column.name());
    ColumnType type = column.type();
    if (!type.declaration().isEmpty()) {
      Declaration declared = Declaration.of(type);
      // A log must take a key that the host has since made longer.
      String sql = isTracking(table.name()) ? declared.unlimited() : declared.type();
      type = new ColumnType(type.kind(), type.size(), type.scale(), sql + declared.collation());
    }
    // Only an integer can be an identity here.
    Generation generation =
        column.generation().isIdentity() && column.kind() != ValueKind.INTEGER
            ? Generation.NONE
            : column.generation();
    boolean nullable = column.nullable() && !generation.isIdentity();
    return super.columnDefinition(
        table, new Column(column.name(), type, nullable, generation, column.expression()));
  }

  private static void checkLength(TableSchema table, String name) {
    if (isTooLong(name)) {
      throw new InvalidSettingException(
          "Table %s cannot be created: PostgreSQL would cut the name %s to %d bytes. Shorten it."
              .formatted(table.name(), name, MAX_NAME_BYTES));
    }
  }

  private static boolean isTooLong(String name) {
    return name.getBytes(UTF_8).length > MAX_NAME_BYTES;
  }

  /**
   * While the statistics say that a table is empty, all its indexes cost the same, and the planner
   * may read all of one to find a key in its second column. A condition rules that one out.
   */
  @Override
  protected String createIndex(TableSchema table, Index index) {
    Column first = table.column(index.columns().getFirst());
    boolean guarded = isTracking(table.name()) && index.filter().isEmpty() && !first.nullable();
    return super.createIndex(table, index)
        // Each tick's entries come after all earlier ones, so no page needs room for more.
        + (guarded ? " with (fillfactor = 100)" : "")
        + (guarded ? SQL.render(" where {0} is not null", DSL.name(first.name())) : "");
  }

  /** Two long names could become one if the server cut them. */
  @Override
  protected Name indexName(TableSchema table, Index index) {
    String name = index.name();
    if (name.isEmpty()) {
      return DSL.unquotedName("");
    }
    return DSL.name(
        isTooLong(name) ? "index_" + HexFormat.of().toHexDigits(name.hashCode()) : name);
  }

  @Override
  protected String computed(String formula) {
    return super.computed(formula) + " stored";
  }

  @Override
  protected String typeOf(ColumnType type, boolean indexed) {
    return PostgresTypes.sqlOf(type, indexed);
  }

  @Override
  protected String defaultOf(Column column, Expression expression) {
    return switch (expression.meaning()) {
      case NOW ->
          switch (column.kind()) {
            case DATE -> "current_date";
            case TIME -> "localtime";
            case TIME_WITH_OFFSET -> "current_time";
            case TIMESTAMP -> "localtimestamp";
            default -> "current_timestamp";
          };
      case RANDOM_UUID -> "gen_random_uuid()";
      case CONSTANT, NATIVE ->
          dollarQuoted(PostgresMapping.text(requireNonNull(expression.constant())));
    };
  }
}
