package dev.tidemark.sqlite.internal;

import static dev.tidemark.sqlite.internal.SqliteSyntax.quoted;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import dev.tidemark.api.schema.TableName;
import dev.tidemark.engine.dialect.Jdbc;
import dev.tidemark.engine.value.Conversions;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.LocalDate;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;
import java.util.TreeSet;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Addresses rows by the values of some columns, in whichever form the host has stored them. */
final class Lookup implements AutoCloseable {
  /** Stands for the forms of bytes in a column of text, which may be either in the table. */
  private static final int BYTES_OR_TEXT = -1;

  private static final int TOGETHER = 100;

  private final Connection connection;
  private final TableName table;
  private final List<SqliteMapping> mappings;
  private final List<Set<ZoneOffset>> offsets = new ArrayList<>();
  private final Map<List<Object>, PreparedStatement> statements = new HashMap<>();
  private @Nullable PreparedStatement batch;

  /** Readies the lookup of some probes, each of which has a value for every mapping. */
  Lookup(
      Connection connection,
      TableName table,
      List<SqliteMapping> mappings,
      List<@Nullable Object[]> probes)
      throws SQLException {
    this.connection = connection;
    this.table = table;
    this.mappings = mappings;
    for (int i = 0; i < mappings.size(); i++) {
      offsets.add(offsetsNear(i, probes));
    }
  }

  /** One instant has another text at each offset, so first see which offsets are in use. */
  private Set<ZoneOffset> offsetsNear(int column, List<@Nullable Object[]> probes)
      throws SQLException {
    TreeSet<String> days = new TreeSet<>();
    for (@Nullable Object[] probe : probes) {
      if (probe[column] instanceof OffsetDateTime time
          && Math.abs(time.getYear()) < LocalDate.MAX.getYear()) {
        LocalDate day = Conversions.atUtc(time).toLocalDate();
        List.of(-1, 0, 1).forEach(shift -> days.add(day.plusDays(shift).toString()));
      }
    }
    if (days.isEmpty()) {
      return Set.of();
    }
    String sql =
        "select distinct substr(%1$s, -6) from %2$s where %1$s between ? and ?"
            .formatted(quoted(mappings.get(column).column().name()), quoted(table));
    return Jdbc.query(connection, sql, rows -> rows.getString(1), days.first(), days.last() + "~")
        .stream()
        .flatMap(end -> TimeText.offsetAtEnd(end).stream())
        .collect(toSet());
  }

  /**
   * Visits the rows that each probe finds, in the order of the probes. The driver's work for a
   * query costs more than a look-up, so probes with as many forms go together.
   *
   * @param columns what to select of the table {@code t}, which the result has from index 2 on
   */
  void forEach(String columns, List<@Nullable Object[]> probes, Hit hit) throws SQLException {
    List<Forms> all = probes.stream().map(this::formsOf).toList();
    for (int first = 0; first < all.size(); ) {
      List<Integer> counts = all.get(first).counts();
      List<Forms> next = all.subList(first, Math.min(all.size(), first + TOGETHER));
      int size =
          next.size() == TOGETHER && next.stream().allMatch(each -> each.counts().equals(counts))
              ? TOGETHER
              : 1;
      PreparedStatement statement =
          prepared(List.of(columns, counts, size), () -> join(columns, counts, size));
      int index = 1;
      for (Forms each : next.subList(0, size)) {
        index = bind(statement, index, each.values());
      }
      try (ResultSet rows = statement.executeQuery()) {
        while (rows.next()) {
          hit.accept(first + rows.getInt(1), rows);
        }
      }
      first += size;
    }
  }

  // A cross join keeps the probes in the outer loop.
  private String join(String columns, List<Integer> counts, int size) {
    int width = counts.stream().mapToInt(count -> count == BYTES_OR_TEXT ? 2 : count).sum();
    String probes =
        IntStream.range(0, size)
            .mapToObj(probe -> "(" + probe + ", ?".repeat(width) + ")")
            .collect(joining(", "));
    // The plus sign leaves a value without affinity, as a parameter is.
    Iterator<String> values =
        IntStream.range(0, width).mapToObj(i -> "+p.column" + (i + 2)).iterator();
    return "select p.column1, %s from (values %s) as p cross join %s as t where %s"
        .formatted(columns, probes, quoted(table), condition(counts, values::next));
  }

  /**
   * Has a write run, in its turn, by the time that {@link #flush} returns.
   *
   * @param head its SQL up to the condition on the probe
   * @param parameters the stored values that the head binds
   */
  void write(String head, @Nullable Object[] probe, List<@Nullable Object> parameters)
      throws SQLException {
    PreparedStatement statement = statement(head, probe, parameters);
    if (!statement.equals(batch)) {
      flush();
      batch = statement;
    }
    statement.addBatch();
  }

  void flush() throws SQLException {
    if (batch != null) {
      batch.executeBatch();
      batch = null;
    }
  }

  private PreparedStatement statement(
      String head, @Nullable Object[] probe, List<@Nullable Object> parameters)
      throws SQLException {
    Forms forms = formsOf(probe);
    PreparedStatement statement =
        prepared(List.of(head, forms.counts()), () -> head + condition(forms.counts(), () -> "?"));
    bind(statement, bind(statement, 1, parameters), forms.values());
    return statement;
  }

  private Forms formsOf(@Nullable Object[] probe) {
    Forms all = new Forms(new ArrayList<>(probe.length), new ArrayList<>(probe.length));
    for (int i = 0; i < probe.length; i++) {
      Object value = requireNonNull(probe[i]);
      SqliteMapping mapping = mappings.get(i);
      boolean either = mapping.mayBeText(value);
      List<Object> forms = either ? List.of(value, value) : mapping.variants(value, offsets.get(i));
      all.counts().add(either ? BYTES_OR_TEXT : forms.size());
      all.values().addAll(forms);
    }
    return all;
  }

  private PreparedStatement prepared(List<Object> shape, Supplier<String> sql) throws SQLException {
    PreparedStatement statement = statements.get(shape);
    if (statement == null) {
      statement = connection.prepareStatement(sql.get());
      statements.put(shape, statement);
    }
    return statement;
  }

  private static int bind(
      PreparedStatement statement, int firstIndex, List<@Nullable Object> values)
      throws SQLException {
    for (int i = 0; i < values.size(); i++) {
      statement.setObject(firstIndex + i, values.get(i));
    }
    return firstIndex + values.size();
  }

  /** Returns the stored values of the first row that a query finds, or null. */
  @Nullable Object @Nullable [] first(String head, @Nullable Object[] probe) throws SQLException {
    try (ResultSet rows = statement(head, probe, List.of()).executeQuery()) {
      return rows.next() ? storedRow(rows) : null;
    }
  }

  static @Nullable Object[] storedRow(ResultSet rows) throws SQLException {
    @Nullable Object[] stored = new Object[rows.getMetaData().getColumnCount()];
    for (int i = 0; i < stored.length; i++) {
      stored[i] = rows.getObject(i + 1);
    }
    return stored;
  }

  private String condition(List<Integer> counts, Supplier<String> value) {
    StringJoiner condition = new StringJoiner(" and ");
    for (int i = 0; i < counts.size(); i++) {
      int count = counts.get(i);
      String forms =
          count == BYTES_OR_TEXT
              ? value.get() + ", cast(" + value.get() + " as text)"
              : IntStream.range(0, count).mapToObj(_ -> value.get()).collect(joining(", "));
      String column = "t." + quoted(mappings.get(i).column().name());
      condition.add(count == 1 ? column + " = " + forms : column + " in (" + forms + ")");
    }
    return condition.toString();
  }

  @Override
  public void close() throws SQLException {
    for (PreparedStatement statement : statements.values()) {
      statement.close();
    }
  }

  /** Receives the current row of a result, with the position of the probe that found it. */
  interface Hit {
    void accept(int probe, ResultSet rows) throws SQLException;
  }

  /** The stored values that a probe may have, and how many of them each column takes. */
  private record Forms(List<Integer> counts, List<@Nullable Object> values) {}
}
