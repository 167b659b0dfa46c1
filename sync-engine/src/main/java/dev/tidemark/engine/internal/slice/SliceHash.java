package dev.tidemark.engine.internal.slice;

import static java.util.stream.Collectors.joining;

import dev.tidemark.api.Filter;
import dev.tidemark.engine.internal.hash.Hashes;
import java.util.Collection;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Tells one selection of rows from another. Two that shared a hash would share a cursor, and the
 * second would miss rows, so no two may be spelled alike.
 */
public final class SliceHash {
  private SliceHash() {}

  /** Returns a number other than 0, which is the same in every process. */
  public static long of(Collection<TableSlice> slices, Map<String, Object> parameters) {
    String text =
        slices.stream()
            .map(slice ->
                List.of(
                        slice.table(),
                        spell(slice.filter(), parameters),
                        slice.parents(),
                        slice.grants())
                    .toString())
            .sorted()
            .collect(joining());
    return Hashes.of(text) | 1;
  }

  private static String spell(@Nullable Filter filter, Map<String, Object> parameters) {
    return switch (filter) {
      case Filter.And(Filter left, Filter right) ->
          "and" + List.of(spell(left, parameters), spell(right, parameters));
      case Filter.Or(Filter left, Filter right) ->
          "or" + List.of(spell(left, parameters), spell(right, parameters));
      case Filter.Comparison comparison -> {
        Object operand =
            comparison.operand() instanceof Filter.Parameter parameter
                ? parameters.getOrDefault(parameter.name(), parameter)
                : comparison.operand();
        Collection<?> values = operand instanceof Collection<?> many ? many : List.of(operand);
        yield spellValue(comparison.column())
            + comparison.operator()
            + values.stream().map(SliceHash::spellValue).sorted().toList();
      }
      case Filter.NullTest test -> test.toString();
      case null -> "null";
    };
  }

  private static String spellValue(Object value) {
    String text =
        value instanceof byte[] bytes ? HexFormat.of().formatHex(bytes) : value.toString();
    return value.getClass().getName() + ":" + text.length() + ":" + text;
  }
}
