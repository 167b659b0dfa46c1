package dev.tidemark.h2;

import dev.tidemark.api.schema.Column;
import dev.tidemark.api.schema.TableName;
import dev.tidemark.engine.dialect.ColumnMapping;
import dev.tidemark.engine.dialect.Layout;
import dev.tidemark.engine.dialect.RowUpdate;
import dev.tidemark.engine.dialect.SqlTable;
import dev.tidemark.engine.dialect.Syntax;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import org.jooq.QueryPart;
import org.jooq.impl.DSL;

/** Updates rows through a routine that fires no trigger. */
final class H2Overwrite {
  private H2Overwrite() {}

  static void run(Connection connection, Syntax syntax, SqlTable rows, List<RowUpdate> updates)
      throws SQLException {
    TableName table = rows.schema().name();
    Layout written =
        rows.layout(
            rows.schema().columns().stream().filter(Column::updatable).map(Column::name).toList());
    List<QueryPart> arguments =
        new ArrayList<>(
            List.of(DSL.inline(table.schema()), DSL.inline(table.name()), DSL.raw("_ROWID_")));
    for (ColumnMapping mapping : written.mappings()) {
      arguments.add(DSL.inline(mapping.column().name()));
      arguments.add(mapping.placeholder());
    }
    String sql =
        syntax.render(
            "select " + Routine.OVERWRITE.qualifiedName() + "({0}) from {1} where {2}",
            DSL.list(arguments),
            syntax.table(table),
            rows.key().equalToBound(rows.key().size()));
    try (PreparedStatement statement = connection.prepareStatement(sql)) {
      for (RowUpdate update : updates) {
        rows.key()
            .bindFromRow(
                statement, written.bindFromRow(statement, 1, update.after()), update.before());
        statement.executeQuery().close();
      }
    }
  }
}
