package dev.tidemark.testkit.simulator.slices;

import static java.util.stream.Collectors.joining;

import dev.tidemark.api.Row;
import dev.tidemark.api.Scope;
import dev.tidemark.testkit.TestDatabase;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One replica of a history. */
final class Site {
  final TestDatabase database;
  final @Nullable Site parent;

  /** Its parameter, or none if it has no filter. */
  Set<Integer> reps;

  /** The parameter of its last complete download, and each that it has had since. */
  final Set<Integer> recentReps;

  private final String name;

  Site(String name, TestDatabase database, @Nullable Site parent, Set<Integer> reps) {
    this.name = name;
    this.database = database;
    this.parent = parent;
    this.reps = reps;
    this.recentReps = new HashSet<>(reps);
  }

  Scope scope() {
    return reps.isEmpty() ? Table.WHOLE : Table.FILTERED.withParameter("reps", reps);
  }

  Map<Long, Row> rows() {
    return select(table -> "1 = 1");
  }

  /** Returns the rows here that a member with these reps is to have. */
  Map<Long, Row> rowsOf(Set<Integer> wanted) {
    String list = wanted.stream().map(String::valueOf).collect(joining(", "));
    return wanted.isEmpty() ? rows() : select(table -> table.condition.formatted(list));
  }

  private Map<Long, Row> select(Function<Table, String> condition) {
    String sql =
        Stream.of(Table.values())
            .map(table ->
                "SELECT id, rep, ref, a, b FROM " + table + " WHERE " + condition.apply(table))
            .collect(joining(" UNION ALL "));
    Map<Long, Row> rows = new TreeMap<>();
    database.query(sql).forEach(row -> rows.put((Long) row.get("id"), row));
    return rows;
  }

  @Override
  public String toString() {
    return name;
  }
}
