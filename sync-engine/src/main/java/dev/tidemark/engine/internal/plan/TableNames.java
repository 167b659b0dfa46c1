package dev.tidemark.engine.internal.plan;

import dev.tidemark.api.schema.Names;
import dev.tidemark.api.schema.TableName;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/** Finds the table that a host means by a name such as {@code orders} or {@code sales.orders}. */
public final class TableNames {
  private TableNames() {}

  /**
   * Returns the best matches. A name without a schema means the default schema's table if there is
   * one, as it does in SQL, and any other schema's if not.
   */
  public static <T> List<T> find(
      String name, Collection<T> tables, Function<T, TableName> nameOf, String defaultSchema) {
    for (Function<TableName, String> spelling : spellings(defaultSchema)) {
      List<T> found = Names.matching(name, tables, nameOf.andThen(spelling));
      if (!found.isEmpty()) {
        return found;
      }
    }
    return List.of();
  }

  /** Returns what {@link #find finds} many names without going through all tables for each. */
  public static <T> Function<String, List<T>> finder(
      Collection<T> tables, Function<T, TableName> nameOf, String defaultSchema) {
    Map<String, List<T>> near = new HashMap<>();
    for (T table : tables) {
      spellings(defaultSchema).stream()
          .map(spelling -> Names.inAnyCase(spelling.apply(nameOf.apply(table))))
          .distinct()
          .forEach(name -> near.computeIfAbsent(name, _ -> new ArrayList<>()).add(table));
    }
    return name ->
        find(name, near.getOrDefault(Names.inAnyCase(name), List.of()), nameOf, defaultSchema);
  }

  private static List<Function<TableName, String>> spellings(String defaultSchema) {
    return List.of(
        TableName::toString,
        table -> table.schema().isEmpty() ? defaultSchema + "." + table.name() : "",
        TableName::name);
  }
}
