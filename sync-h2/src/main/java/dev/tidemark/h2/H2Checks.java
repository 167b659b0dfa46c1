package dev.tidemark.h2;

import dev.tidemark.api.schema.TableName;
import dev.tidemark.engine.dialect.CheckConstraints;
import dev.tidemark.engine.dialect.ColumnMapping;
import dev.tidemark.engine.dialect.Jdbc;
import dev.tidemark.engine.dialect.SqlTable;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import org.jooq.Field;
import org.jooq.impl.DSL;

/** The check constraints of an H2 table. */
final class H2Checks extends CheckConstraints {
  private static final String CONDITIONS =
      """
      select check_clause from information_schema.table_constraints t
      join information_schema.check_constraints c
        on c.constraint_schema = t.constraint_schema and c.constraint_name = t.constraint_name
      where table_schema = coalesce(nullif(?, ''), current_schema) and table_name = ?
      """;

  private final TableName name;

  H2Checks(SqlTable table) {
    super(table);
    this.name = table.schema().name();
  }

  @Override
  protected List<String> conditions(Connection connection) throws SQLException {
    return Jdbc.query(
        connection, CONDITIONS, rows -> rows.getString(1), name.schema(), name.name());
  }

  @Override
  protected Field<Object> parameter(ColumnMapping column) {
    return DSL.field(
        "cast({0} as {1})", column.placeholder(), DSL.raw(column.column().type().declaration()));
  }
}
