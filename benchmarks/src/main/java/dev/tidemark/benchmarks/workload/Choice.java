package dev.tidemark.benchmarks.workload;

import java.util.List;
import java.util.function.Function;

/** Finds things by the names that the options use. */
public final class Choice {
  private Choice() {}

  /** Returns the named things, or all of them if none is named. */
  public static <T> List<T> of(List<String> names, List<T> all, Function<T, String> nameOf) {
    return names.isEmpty() || names.equals(List.of("all"))
        ? all
        : names.stream().map(name -> one(name, all, nameOf)).toList();
  }

  static <T> T one(String name, List<T> all, Function<T, String> nameOf) {
    return all.stream()
        .filter(each -> nameOf.apply(each).equalsIgnoreCase(name))
        .findFirst()
        .orElseThrow(() ->
            new IllegalArgumentException(
                "'" + name + "' is not one of " + all.stream().map(nameOf).toList() + "."));
  }
}
