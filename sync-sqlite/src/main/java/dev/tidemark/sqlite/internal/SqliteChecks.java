package dev.tidemark.sqlite.internal;

import dev.tidemark.engine.dialect.CheckConstraints;
import dev.tidemark.engine.dialect.SqlTable;
import java.sql.Connection;
import java.util.ArrayList;
import java.util.List;

/** The check constraints of an SQLite table, which only its CREATE statement shows. */
final class SqliteChecks extends CheckConstraints {
  private final Definition definition;

  SqliteChecks(SqlTable table, Definition definition) {
    super(table);
    this.definition = definition;
  }

  @Override
  protected List<String> conditions(Connection connection) {
    List<String> conditions = new ArrayList<>();
    for (SqlText item : SqlText.of(definition.sql()).items()) {
      for (SqlText rest = item.after("check"); rest.has("("); rest = rest.after("check")) {
        conditions.add(rest.items().getFirst().toString());
      }
    }
    return conditions;
  }
}
