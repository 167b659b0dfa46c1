package dev.tidemark.testkit.sqlserver;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;

import dev.tidemark.testkit.SqlFailure;
import dev.tidemark.testkit.TestDatabase;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Copies all rows into a database that has the same tables, empty. */
final class RowCopier {
  private static final String COLUMNS =
      """
      SELECT quotename(schema_name(t.schema_id)) + '.' + quotename(t.name), quotename(c.name), c.is_identity
      FROM sys.tables t JOIN sys.columns c ON c.object_id = t.object_id
      WHERE c.is_computed = 0 AND type_name(c.system_type_id) <> 'timestamp'\
      """;

  private RowCopier() {}

  static void copy(TestDatabase source, TestDatabase target) {
    Deque<List<List<@Nullable Object>>> tables =
        new ArrayDeque<>(
            target.rows(COLUMNS).stream()
                .collect(groupingBy(column -> String.valueOf(column.get(0))))
                .values());
    for (int refused = 0; !tables.isEmpty(); ) {
      List<List<@Nullable Object>> columns = tables.remove();
      try {
        copyTable(source, target, columns);
        refused = 0;
      } catch (SqlFailure e) {
        tables.add(columns); // Its parent may be still to come.
        if (++refused > tables.size()) {
          throw e;
        }
      }
    }
  }

  private static void copyTable(
      TestDatabase source, TestDatabase target, List<List<@Nullable Object>> columns) {
    String table = String.valueOf(columns.get(0).get(0));
    String names = columns.stream().map(each -> String.valueOf(each.get(1))).collect(joining(", "));
    String insert =
        "INSERT INTO %1$s (%2$s) SELECT %2$s FROM %3$s.%1$s".formatted(table, names, source.name());
    boolean identity = columns.stream().anyMatch(column -> Boolean.TRUE.equals(column.get(2)));
    Runnable putBack = target.factory().disableTriggers(target, table);
    try {
      target.runScript(identity ? target.factory().withExplicitIdentity(table, insert) : insert);
    } finally {
      putBack.run();
    }
  }
}
