package dev.tidemark.engine.internal.snapshot;

import static java.util.stream.Collectors.joining;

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
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * What a scope selects, spelled so that two can be compared. A scope itself cannot be stored, since
 * it may hold the host's functions.
 *
 * @param parameters the value of each parameter
 * @param rules the rules on the rows of each table that has any
 */
record Selection(String scope, Map<String, String> parameters, Map<String, String> rules) {

  static Selection of(Scope scope, Map<String, TableName> listed) {
    Map<String, String> parameters = new TreeMap<>();
    scope.parameters().forEach((name, value) -> parameters.put(name, spellValue(value)));
    Map<String, String> rules = new TreeMap<>();
    for (ScopeTable table : scope.tables()) {
      TableName name = listed.get(table.name());
      RowRules rows = table.rows();
      if (name != null && !rows.equals(RowRules.ALL)) {
        String others = spellNames(rows.parents()) + spellNames(rows.accessTables());
        spell(rows.filter(), scope)
            .ifPresent(filter -> rules.put("rows of table " + name, filter + others));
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
    wanted.parameters.forEach((name, value) -> {
      if (!value.equals(parameters.getOrDefault(name, value))) {
        problems.add("The snapshot is for another value of parameter " + name + "." + remedy);
      }
    });
    wanted.rules.forEach((subject, rule) -> {
      if (!rule.equals(rules.get(subject))) {
        problems.add("The snapshot selects other " + subject + "." + remedy);
      }
    });
    return problems;
  }

  /** Spells a parameter as its value, and returns empty if it has none. */
  private static Optional<String> spell(@Nullable Filter filter, Scope scope) {
    return switch (filter) {
      case Filter.And(Filter left, Filter right) -> spell("and", left, right, scope);
      case Filter.Or(Filter left, Filter right) -> spell("or", left, right, scope);
      case Filter.Comparison test ->
          Optional.ofNullable(
                  test.operand() instanceof Filter.Parameter parameter
                      ? scope.parameters().get(parameter.name())
                      : test.operand())
              .map(value -> Names.inAnyCase(test.column()) + test.operator() + spellValue(value));
      case Filter.NullTest test -> Optional.of(Names.inAnyCase(test.column()) + test.isNull());
      case null -> Optional.of("");
    };
  }

  private static Optional<String> spell(String word, Filter left, Filter right, Scope scope) {
    return spell(left, scope)
        .flatMap(one -> spell(right, scope).map(other -> word + List.of(one, other)));
  }

  private static String spellNames(List<String> names) {
    return names.stream().map(Names::inAnyCase).sorted().toList().toString();
  }

  // Without the type, so that 7 from a command line is 7.
  private static String spellValue(Object value) {
    Collection<?> values = value instanceof Collection<?> many ? many : List.of(value);
    return values.stream()
        .map(each ->
            each instanceof byte[] bytes ? HexFormat.of().formatHex(bytes) : each.toString())
        .sorted()
        .map(text -> text.length() + ":" + text)
        .collect(joining());
  }
}
