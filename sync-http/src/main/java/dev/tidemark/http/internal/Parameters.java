package dev.tidemark.http.internal;

import static java.util.Objects.requireNonNull;

import dev.tidemark.api.Filter;
import dev.tidemark.api.Scope;
import dev.tidemark.api.ScopeException;
import dev.tidemark.api.ScopeTable;
import dev.tidemark.engine.internal.codec.Encoder;
import dev.tidemark.engine.value.Values;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The parameters of a scope's filters. */
public final class Parameters {
  private Parameters() {}

  /** Returns each parameter's name, with a table whose filter has it. */
  public static Map<String, String> tablesIn(Scope scope) {
    Map<String, String> tables = new TreeMap<>();
    for (ScopeTable table : scope.tables()) {
      namesIn(table.rows().filter()).forEach(name -> tables.put(name, table.name()));
    }
    return tables;
  }

  private static Stream<String> namesIn(@Nullable Filter filter) {
    if (filter instanceof Filter.And both) {
      return Stream.concat(namesIn(both.left()), namesIn(both.right()));
    } else if (filter instanceof Filter.Or either) {
      return Stream.concat(namesIn(either.left()), namesIn(either.right()));
    }
    return filter instanceof Filter.Comparison comparison
            && comparison.operand() instanceof Filter.Parameter parameter
        ? Stream.of(parameter.name())
        : Stream.empty();
  }

  /** Returns the values that a scope gives its parameters, as they travel. */
  public static Map<String, List<Object>> valuesIn(Scope scope) {
    Map<String, List<Object>> parameters = new HashMap<>();
    scope.parameters().forEach((name, given) -> parameters.put(name, valuesOf(scope, name, given)));
    return parameters;
  }

  private static List<Object> valuesOf(Scope scope, String name, Object given) {
    Collection<?> values = given instanceof Collection<?> many ? many : List.of(given);
    List<Object> sent =
        values.stream().map(each -> requireNonNull(Values.canonical(each))).toList();
    try {
      new Encoder().values(sent.toArray());
      return sent;
    } catch (IllegalArgumentException e) {
      String table = tablesIn(scope).get(name);
      throw new ScopeException(
          scope.name(),
          List.of(
              "Parameter %s%s is of no type that a column has. Give it its column's type."
                  .formatted(name, table == null ? "" : " of table " + table)));
    }
  }
}
