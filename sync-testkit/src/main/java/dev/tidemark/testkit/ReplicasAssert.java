package dev.tidemark.testkit;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tidemark.api.Row;
import dev.tidemark.api.Scope;
import dev.tidemark.api.SyncProvider;
import dev.tidemark.engine.SyncOrchestrator;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.assertj.core.api.AbstractAssert;
import org.jspecify.annotations.Nullable;

/**
 * Asserts that databases hold the same rows, as read by plain JDBC.
 *
 * <pre>{@code
 * assertThatReplicas(hub, laptop).haveEqualRows("customer", "orders");
 * }</pre>
 */
public final class ReplicasAssert extends AbstractAssert<ReplicasAssert, List<TestDatabase>> {
  private static final int SHOWN_ROWS = 10;
  private static final int SHOWN_CHARACTERS = 300;

  private final Set<String> ignored = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);

  private ReplicasAssert(List<TestDatabase> replicas) {
    super(replicas, ReplicasAssert.class);
  }

  /** Starts an assertion on two or more databases. */
  public static ReplicasAssert assertThatReplicas(TestDatabase... replicas) {
    return assertThatReplicas(List.of(replicas));
  }

  /** Starts an assertion on two or more databases. */
  public static ReplicasAssert assertThatReplicas(List<TestDatabase> replicas) {
    assertThat(replicas).as("the replicas to compare").hasSizeGreaterThan(1);
    return new ReplicasAssert(replicas);
  }

  /** Leaves columns with these names, in any letter case, out of the comparison. */
  public ReplicasAssert ignoringColumns(String... columns) {
    ignored.addAll(List.of(columns));
    return this;
  }

  /** Asserts that each table, named as in a scope, has the same columns and rows everywhere. */
  public ReplicasAssert haveEqualRows(String... tables) {
    return haveEqualRows(List.of(tables));
  }

  /** Asserts that each table, named as in a scope, has the same columns and rows everywhere. */
  public ReplicasAssert haveEqualRows(List<String> tables) {
    assertThat(tables).as("the tables to compare").isNotEmpty();
    StringBuilder differences = new StringBuilder();
    TestDatabase first = actual.getFirst();
    for (String table : tables) {
      Map<Object, Row> expected = read(first, table);
      for (TestDatabase other : actual.subList(1, actual.size())) {
        Map<Object, Row> found = read(other, table);
        differences.append(describeExtra(table, first, expected, other, found));
        differences.append(describeExtra(table, other, found, first, expected));
      }
    }
    if (!differences.isEmpty()) {
      throw failure("The replicas differ.%s", differences);
    }
    return this;
  }

  /**
   * Asserts that the replicas hold the same rows in every table of a scope, that none is parked,
   * and that another sync with the first replica sends nothing. The scope must select whole tables
   * under the same names; compare a filtered member's rows by a query.
   */
  public ReplicasAssert haveConverged(Scope scope) {
    SyncProvider first = actual.getFirst().provider();
    haveEqualRows(
        first.replica().state(scope, null).schema().tables().stream()
            .map(table -> table.name().toString())
            .toList());
    for (TestDatabase replica : actual) {
      assertThat(replica.provider().parkedRows().list()).as("rows parked in %s", replica).isEmpty();
    }
    for (TestDatabase other : actual.subList(1, actual.size())) {
      assertThat(SyncOrchestrator.between(other.provider(), first).synchronize(scope).sentRows())
          .as("rows that one more sync of %s sends", other)
          .isZero();
    }
    return this;
  }

  private Map<Object, Row> read(TestDatabase database, String table) {
    Map<Object, Row> rows = new LinkedHashMap<>();
    for (Row each : database.query("SELECT * FROM " + database.structure().quoted(table))) {
      List<@Nullable Object> content = content(each);
      int copy = 0;
      while (rows.putIfAbsent(new Content(content, copy), each) != null) {
        copy++;
      }
    }
    return rows;
  }

  /** Returns names and values in the order of the names, since columns may stand in any order. */
  private List<@Nullable Object> content(Row each) {
    List<@Nullable Object> content = new ArrayList<>();
    for (String column : each.columns().stream().sorted(String.CASE_INSENSITIVE_ORDER).toList()) {
      if (!ignored.contains(column)) {
        content.add(column.toUpperCase(Locale.ROOT));
        content.add(JdbcValues.comparable(each.values().get(each.columns().indexOf(column))));
      }
    }
    return content;
  }

  private static String describeExtra(
      String table,
      TestDatabase holder,
      Map<Object, Row> held,
      TestDatabase other,
      Map<Object, Row> othersRows) {
    List<Row> extra =
        held.entrySet().stream()
            .filter(entry -> !othersRows.containsKey(entry.getKey()))
            .map(Map.Entry::getValue)
            .toList();
    if (extra.isEmpty()) {
      return "";
    }
    return "%nTable %s has %d rows in %s that are not in %s:"
            .formatted(table, extra.size(), holder, other)
        + extra.stream()
            .limit(SHOWN_ROWS)
            .map(each -> ("%n  %." + SHOWN_CHARACTERS + "s").formatted(each))
            .collect(joining());
  }

  /** A row's values, and how many equal rows came before it. */
  private record Content(List<@Nullable Object> values, int copy) {}
}
