package dev.tidemark.engine.internal.slice;

import static java.util.Objects.requireNonNull;

import dev.tidemark.api.Filter;
import dev.tidemark.api.Scope;
import dev.tidemark.api.ScopeException;
import dev.tidemark.api.schema.Column;
import dev.tidemark.api.schema.ColumnType;
import dev.tidemark.api.schema.ValueKind;
import dev.tidemark.engine.internal.store.TrackedTable;
import dev.tidemark.engine.value.Conversions;
import dev.tidemark.engine.value.MisfitException;
import dev.tidemark.engine.value.Values;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** A filter with its parameters filled in, which tests the filtered columns of a row. */
final class RowFilter {
  private final TrackedTable table;
  private final Scope scope;
  private final Predicate<@Nullable Object[]> test;
  private @Nullable Anchor anchor;

  RowFilter(TrackedTable table, @Nullable Filter filter, Scope scope) {
    this.table = table;
    this.scope = scope;
    this.test = filter == null ? values -> true : compile(filter, true);
  }

  boolean accepts(@Nullable Object[] filterValues) {
    return test.test(filterValues);
  }

  /** Returns a column that every selected row has one of a few values in, if there is one. */
  Optional<Anchor> anchor() {
    return Optional.ofNullable(anchor);
  }

  private Predicate<@Nullable Object[]> compile(Filter filter, boolean required) {
    return switch (filter) {
      case Filter.And(Filter left, Filter right) ->
          compile(left, required).and(compile(right, required));
      case Filter.Or(Filter left, Filter right) -> compile(left, false).or(compile(right, false));
      case Filter.NullTest test -> {
        int position = table.filterColumns().indexOf(test.column());
        yield values -> (values[position] == null) == test.isNull();
      }
      case Filter.Comparison comparison -> compare(comparison, required);
    };
  }

  private Predicate<@Nullable Object[]> compare(Filter.Comparison comparison, boolean required) {
    Column column = table.schema().column(comparison.column());
    int position = table.filterColumns().indexOf(column.name());
    List<Object> operands = operands(comparison, column);
    // A parameter tells members apart, which a constant does not.
    if (required
        && comparison.operator() == Filter.Operator.EQUAL
        && (anchor == null || comparison.operand() instanceof Filter.Parameter)) {
      anchor =
          new Anchor(
              column.name(),
              operands.stream().flatMap(operand -> held(operand, column).stream()).toList());
    }
    return values -> {
      Object value = values[position];
      if (value == null) {
        return false;
      }
      Predicate<Object> met = operand -> meets(value, comparison.operator(), operand);
      // Any value differs from one of two, so "any" would select every row.
      return comparison.operator() == Filter.Operator.NOT_EQUAL
          ? operands.stream().allMatch(met)
          : operands.stream().anyMatch(met);
    };
  }

  private List<Object> operands(Filter.Comparison comparison, Column column) {
    Object operand = comparison.operand();
    String what = "A value in the filter";
    if (operand instanceof Filter.Parameter parameter) {
      what = "Parameter " + parameter.name();
      operand = scope.parameters().get(parameter.name());
      if (operand == null) {
        throw problem(
            what
                + " of table "
                + table.name()
                + " has no value. Give it one with Scope.withParameter.");
      }
    }
    List<Object> operands = new ArrayList<>();
    for (Object given : operand instanceof Collection<?> many ? many : List.of(operand)) {
      try {
        operands.add(comparable(requireNonNull(Values.canonical(given)), column.kind()));
      } catch (MisfitException e) {
        throw problem(
            "%s cannot be compared with column %s (%s) of table %s. Give it the column's type, or text such as 12.5, true or 2027-01-31T08:00."
                .formatted(what, column.name(), column.type(), table.name()));
      }
    }
    return operands;
  }

  private static Object comparable(Object operand, ValueKind kind) throws MisfitException {
    return Conversions.fit(
        operand instanceof String text ? Literals.read(text, kind) : operand,
        kind == ValueKind.INTEGER || kind == ValueKind.DECIMAL
            ? ColumnType.of(ValueKind.DECIMAL)
            : ColumnType.of(kind, 0, 9));
  }

  /** Returns the operand as the column would hold it, unless it cannot. */
  private static Optional<Object> held(Object operand, Column column) {
    try {
      return Optional.of(Conversions.fit(operand, column.type()));
    } catch (MisfitException e) {
      return Optional.empty();
    }
  }

  private static boolean meets(Object value, Filter.Operator operator, Object operand) {
    return Values.order(value, operand).stream().anyMatch(operator::accepts);
  }

  private ScopeException problem(String text) {
    return new ScopeException(scope.name(), List.of(text));
  }

  record Anchor(String column, List<Object> values) {}
}
