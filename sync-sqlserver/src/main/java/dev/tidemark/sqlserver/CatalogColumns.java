package dev.tidemark.sqlserver;

import dev.tidemark.api.schema.Column;
import dev.tidemark.api.schema.ColumnType;
import dev.tidemark.api.schema.Expression;
import dev.tidemark.api.schema.Generation;
import dev.tidemark.api.schema.ValueKind;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Map;
import java.util.Objects;

/** Reads the columns of all tables. */
final class CatalogColumns {
  // An alias type reads as its base type. The period columns of a temporal table are left out:
  // they cannot be written, and their times belong to one database. So is a column set, which only
  // repeats the sparse columns and cannot be written together with them.
  private static final String QUERY =
      """
      select c.object_id, c.column_id, c.name,
        coalesce(type_name(c.system_type_id), type_name(c.user_type_id)),
        c.max_length, c.precision, c.scale, c.collation_name,
        case when c.collation_name is not null
          then cast(collationproperty(c.collation_name, 'CodePage') as int) end,
        c.encryption_type, c.is_nullable, c.is_computed, c.is_identity,
        case when c.is_identity = 1 then concat('(', ident_seed(%1$s), ', ', ident_incr(%1$s), ')') end,
        case when c.default_object_id <> 0 and c.is_computed = 0 then (
          select definition from sys.default_constraints as d
          where d.parent_object_id = c.object_id and d.parent_column_id = c.column_id) end,
        type_name(c.user_type_id)
      from sys.columns as c
      where c.generated_always_type = 0 and c.is_column_set = 0
      order by c.object_id, c.column_id\
      """
          .formatted(
              "quotename(object_schema_name(c.object_id)) + '.' + quotename(object_name(c.object_id))");

  private CatalogColumns() {}

  /** Adds each column to its table. */
  static void read(Connection connection, Map<Integer, TableParts> tables) throws SQLException {
    CatalogReader.forEach(
        connection,
        QUERY,
        tables,
        (table, row) ->
            table.columns.put(row.getInt(2), column(table.spelling(row.getString(3)), row)));
  }

  private static Column column(String name, ResultSet row) throws SQLException {
    ColumnType type = type(row).canonical();
    boolean nullable = row.getBoolean(11);
    if (row.getBoolean(12)) {
      return new Column(name, type, nullable, Generation.COMPUTED, nativeSql(""));
    } else if (row.getBoolean(13)) {
      return new Column(
          name, type, nullable, Generation.IDENTITY_ALWAYS, nativeSql(row.getString(14)));
    }
    String definition = row.getString(15);
    return new Column(
        name,
        type,
        nullable,
        Generation.NONE,
        definition == null || type.kind() == ValueKind.ROW_VERSION
            ? null
            : Defaults.parse(definition, type));
  }

  private static NativeType type(ResultSet row) throws SQLException {
    String name = row.getString(4);
    int bytes = Math.max(row.getInt(5), 0);
    String collation = Objects.requireNonNullElse(row.getString(8), "");
    if (row.getObject(10) != null) {
      return new NativeType(name + " under Always Encrypted", 0, 0, "", 0);
    }
    return switch (name) {
      case "char", "varchar" -> new NativeType(name, bytes, 0, collation, row.getInt(9));
      case "text" -> new NativeType(name, 0, 0, collation, row.getInt(9));
      case "nchar", "nvarchar" -> new NativeType(name, bytes / 2, 0, collation, 0);
      case "sysname" -> new NativeType("nvarchar", bytes / 2, 0, collation, 0);
      case "ntext" -> new NativeType(name, 0, 0, collation, 0);
      case "binary", "varbinary" ->
          new NativeType(row.getString(16).equals("vector") ? "vector" : name, bytes, 0, "", 0);
      case "timestamp" -> new NativeType("rowversion", 0, 0, "", 0);
      default -> new NativeType(name, row.getInt(6), row.getInt(7), "", 0);
    };
  }

  private static Expression nativeSql(String sql) {
    return new Expression(sql, Expression.Meaning.NATIVE, null);
  }
}
