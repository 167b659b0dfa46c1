package dev.tidemark.sqlserver;

import static dev.tidemark.sqlserver.SqlServerSyntax.TSQL;
import static dev.tidemark.sqlserver.SqlServerSyntax.literal;

import dev.tidemark.api.schema.Column;
import dev.tidemark.api.schema.TableName;
import dev.tidemark.api.schema.TableSchema;
import dev.tidemark.api.schema.ValueKind;
import dev.tidemark.engine.dialect.Capture;
import java.util.List;
import org.jooq.impl.DSL;

/** The types of a log's columns. They must take a value that the host has since made room for. */
final class LogColumns {
  private static final int LONGEST_KEY_BYTES = 1700;

  private LogColumns() {}

  static TableSchema widened(TableSchema log) {
    return new TableSchema(
        log.name(),
        log.columns().stream().map(LogColumns::widened).toList(),
        log.primaryKey(),
        log.indexes(),
        log.foreignKeys());
  }

  static Column widened(Column column) {
    return Column.of(column.name(), typeOf(column).canonical(), column.nullable());
  }

  /** Returns what gives the log the types that the host's columns have come to need. */
  static List<String> retype(Capture capture) {
    return capture.log().columns(capture.logValueColumns()).stream()
        .filter(column -> column.kind() != ValueKind.INTEGER && column.kind() != ValueKind.UUID)
        .map(column -> retype(capture.log().name(), column.name(), typeOf(column)))
        .toList();
  }

  private static String retype(TableName log, String column, NativeType type) {
    boolean scaled = type.name().equals("decimal") || type.canonical().kind().hasFraction();
    return TSQL.render(
        """
        if not exists (
          select 1 from sys.columns where object_id = object_id({0}) and name = {1}
            and type_name(user_type_id) = {2}{3}{4})
          exec ({5})\
        """,
        TSQL.nameAsText(log),
        literal(column),
        literal(type.name()),
        scaled ? DSL.sql(" and scale = " + type.scale()) : DSL.sql(""),
        type.collation().isEmpty()
            ? DSL.sql("")
            : DSL.sql(" and collation_name = {0}", literal(type.collation())),
        literal(
            TSQL.render("alter table {0} alter column {1} ", TSQL.name(log), DSL.name(column))
                + type.declaration()));
  }

  // A key keeps its kind of text, or the host's index could not be searched for it.
  private static NativeType typeOf(Column column) {
    NativeType type = NativeType.of(column.type());
    int bytes = column.name().startsWith("key_") ? LONGEST_KEY_BYTES : 0;
    int longest = bytes == 0 ? 0 : Math.max(bytes, type.size());
    return switch (type.name()) {
      case "char", "varchar" ->
          bytes == 0
              ? new NativeType("nvarchar", 0, 0, type.collation(), 0)
              : new NativeType("varchar", longest, 0, type.collation(), type.codePage());
      case "nchar", "nvarchar" -> new NativeType("nvarchar", longest, 0, type.collation(), 0);
      case "binary", "varbinary" -> new NativeType("varbinary", longest, 0, "", 0);
      case "decimal", "numeric", "money", "smallmoney" ->
          new NativeType("decimal", NativeType.MAX_DIGITS, column.type().scale(), "", 0);
      default -> type;
    };
  }
}
