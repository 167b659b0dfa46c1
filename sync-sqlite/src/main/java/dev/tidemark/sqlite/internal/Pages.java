package dev.tidemark.sqlite.internal;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.tidemark.engine.dialect.IndexRange;
import dev.tidemark.engine.dialect.Jdbc;
import dev.tidemark.engine.dialect.Layout;
import dev.tidemark.engine.value.Values;
import java.math.BigDecimal;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.temporal.Temporal;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Reads an index page by page where its values have several stored forms. The index sorts by the
 * form, so a page must start from the very form in which the one before it ended.
 */
final class Pages {
  private final SqliteTable table;

  /** The stored form of each value that ended a page, for as long as that object lives. */
  private final Cache<Object, Object> lastSeen =
      Caffeine.newBuilder().weakKeys().executor(Runnable::run).build();

  Pages(SqliteTable table) {
    this.table = table;
  }

  /** Returns whether a range's values may not be stored as they are bound. */
  boolean areNeededFor(IndexRange range) {
    List<SqliteMapping> order = SqliteTable.mappings(table.layout(range.columns()));
    return order.stream().anyMatch(SqliteMapping::hasVariants)
        || IntStream.range(0, range.start().size())
            .anyMatch(i -> order.get(i).mayBeText(range.start().get(i)));
  }

  List<@Nullable Object[]> read(Connection connection, IndexRange range, int maxRows, long maxBytes)
      throws SQLException {
    Layout order = table.layout(range.columns());
    List<@Nullable Object[]> page = new ArrayList<>();
    @Nullable Object[] stored = new Object[order.size()];
    try (PreparedStatement statement = query(connection, range, maxRows);
        ResultSet rows = statement.executeQuery()) {
      for (long bytes = 0; bytes < maxBytes && rows.next(); ) {
        for (int i = 0; i < stored.length; i++) {
          stored[i] = rows.getObject(order.position(i) + 1);
        }
        @Nullable Object[] row = table.all().read(rows, 1);
        page.add(row);
        bytes += Values.sizeOf(row);
      }
    }
    for (int i = 0; i < stored.length; i++) {
      Object form = stored[i];
      Object value = form == null ? null : page.getLast()[order.position(i)];
      if (form != null && value != null && isRememberable(value)) {
        lastSeen.put(value, form);
      }
    }
    return page;
  }

  // A value that is stored as it is would keep its own entry alive, and a Boolean is shared.
  private static boolean isRememberable(Object value) {
    return value instanceof Temporal || value instanceof UUID || value instanceof BigDecimal;
  }

  private PreparedStatement query(Connection connection, IndexRange range, int maxRows)
      throws SQLException {
    List<String> bounds = new ArrayList<>(List.of("1"));
    List<@Nullable Object> values = new ArrayList<>();
    for (int i = 0; i < range.start().size(); i++) {
      Start start = start(connection, range, i);
      bounds.add(
          SqliteSyntax.columns("t.", range.columns().subList(i, i + 1))
              + (i == range.start().size() - 1 ? " > " : " = ")
              + (start.isText() ? "cast(? as text)" : "?"));
      values.add(start.stored());
    }
    if (range.end() != null) {
      bounds.add(SqliteSyntax.columns("t.", range.columns().subList(0, 1)) + " <= ?");
      values.add(
          SqliteTable.mappings(table.layout(range.columns())).getFirst().stored(range.end()));
    }
    PreparedStatement statement =
        connection.prepareStatement(
            "%s%s order by %s limit %s"
                .formatted(
                    table.select(table.all().names()),
                    String.join(" and ", bounds),
                    SqliteSyntax.columns("t.", range.columns()),
                    maxRows));
    for (int i = 0; i < values.size(); i++) {
      statement.setObject(i + 1, values.get(i));
    }
    return statement;
  }

  /** A pass that resumes knows only the value. Its earliest form repeats rows, but skips none. */
  private Start start(Connection connection, IndexRange range, int column) throws SQLException {
    Object value = range.start().get(column);
    Object remembered = value == null ? null : lastSeen.getIfPresent(value);
    if (value == null || remembered != null) {
      return new Start(remembered, false);
    }
    List<String> names = range.columns().subList(0, column + 1);
    Layout prefix = table.layout(names);
    SqliteMapping mapping = SqliteTable.mappings(prefix).get(column);
    boolean mayBeText = mapping.mayBeText(value);
    if (!mapping.hasVariants() && !mayBeText) {
      return new Start(value, false);
    }
    @Nullable Object[] probe = range.start().subList(0, column + 1).toArray();
    try (Lookup lookup = table.lookup(connection, prefix, List.<@Nullable Object[]>of(probe))) {
      Object[] found = lookup.first(table.select(names), probe);
      if (mayBeText) {
        return new Start(value, found == null || found[column] instanceof String);
      } else if (found != null) {
        return new Start(found[column], false);
      }
    }
    List<Object> forms = mapping.variants(value, Set.of());
    String candidates = String.join(", ", Collections.nCopies(forms.size(), "(?)"));
    String least = "select min(column1) from (values " + candidates + ")";
    return new Start(
        Jdbc.query(connection, least, rows -> rows.getObject(1), forms.toArray()).getFirst(),
        false);
  }

  /** A stored value. Text that is not Unicode can be bound only as its bytes. */
  private record Start(@Nullable Object stored, boolean isText) {}
}
