package dev.tidemark.engine.internal.snapshot;

import static java.util.stream.Collectors.joining;

import dev.tidemark.api.ColumnRules;
import dev.tidemark.api.Filter;
import dev.tidemark.api.RowRules;
import dev.tidemark.api.Scope;
import dev.tidemark.api.ScopeTable;
import dev.tidemark.api.schema.Names;
import dev.tidemark.api.schema.TableName;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * What a scope selects, spelled so that two can be compared. A scope itself cannot be stored, since
 * it may hold the host's functions.
 *
 * @param parameters the value of each parameter
 * @param rules the rules on the rows and the columns of each table that has any
 */
record Selection(String scope, Map<String, String> parameters, Map<String, String> rules) {

  static Selection of(Scope scope, Map<String, TableName> listed) {
    Map<String, String> parameters = new TreeMap<>();
    scope.parameters().forEach((name, value) -> parameters.put(name, spellValue(value)));
    Map<String, String> rules = new TreeMap<>();
    for (ScopeTable table : scope.tables()) {
      TableName name = listed.get(table.name());
      RowRules rows = table.rows();
      ColumnRules columns = table.columns();
      if (name != null && !rows.equals(RowRules.ALL)) {
        rules.put(
            "rows of table " + name,
            spell(rows.filter()) + spellNames(rows.parents()) + spellNames(rows.accessTables()));
      }
      if (name != null && !(columns.only().isEmpty() && columns.excluded().isEmpty())) {
        rules.put(
            "columns of table " + name,
            spellNames(columns.only()) + spellNames(columns.excluded()));
      }
    }
    return new Selection(scope.name(), parameters, rules);
  }

  /** A member may leave out rules and parameters, as it does where an endpoint decides them. */
  List<String> problemsOf(Selection wanted) {
    List<String> problems = new ArrayList<>();
    String remedy = " Fill from a snapshot of this scope, or sync with the hub.";
    if (!scope.equals(wanted.scope)) {
      problems.add("The snapshot is of scope " + scope + "." + remedy);
    }
    wanted.parameters.forEach(
        (name, value) -> {
          if (!value.equals(parameters.getOrDefault(name, value))) {
            problems.add("The snapshot is for another value of parameter " + name + "." + remedy);
          }
        });
    wanted.rules.forEach(
        (subject, rule) -> {
          if (!rule.equals(rules.get(subject))) {
            problems.add("The snapshot selects other " + subject + "." + remedy);
          }
        });
    return problems;
  }

  private static String spell(@Nullable Filter filter) {
    if (filter instanceof Filter.And both) {
      return "and" + List.of(spell(both.left()), spell(both.right()));
    } else if (filter instanceof Filter.Or either) {
      return "or" + List.of(spell(either.left()), spell(either.right()));
    } else if (filter instanceof Filter.Comparison test) {
      return Names.inAnyCase(test.column()) + test.operator() + spellValue(test.operand());
    }
    return filter instanceof Filter.NullTest test
        ? Names.inAnyCase(test.column()) + test.isNull()
        : "";
  }

  private static String spellNames(List<String> names) {
    return names.stream().map(Names::inAnyCase).sorted().toList().toString();
  }

  // Without the type, so that 7 from a command line is 7.
  private static String spellValue(Object value) {
    Collection<?> values = value instanceof Collection<?> many ? many : List.of(value);
    return values.stream()
        .map(
            each ->
                each instanceof byte[] bytes ? HexFormat.of().formatHex(bytes) : each.toString())
        .sorted()
        .map(text -> text.length() + ":" + text)
        .collect(joining());
  }
}
