package dev.tidemark.api.schema;

import dev.tidemark.api.InvalidSettingException;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;

/** The one rule by which a name finds its table or column. */
public final class Names {
  private Names() {}

  /** Returns the candidates with exactly this name or, if none, those with it in any case. */
  public static <T> List<T> matching(
      String name, Collection<T> candidates, Function<T, String> nameOf) {
    List<T> exact = candidates.stream().filter(each -> nameOf.apply(each).equals(name)).toList();
    return exact.isEmpty()
        ? candidates.stream()
            .filter(each -> inAnyCase(nameOf.apply(each)).equals(inAnyCase(name)))
            .toList()
        : exact;
  }

  /** Returns the one candidate that a host means by a name. */
  public static <T> T only(String name, Collection<T> candidates, Function<T, String> nameOf) {
    List<T> matches = matching(name, candidates, nameOf);
    if (matches.size() != 1) {
      throw new InvalidSettingException(
          name + " does not name exactly one of " + candidates.stream().map(nameOf).toList() + ".");
    }
    return matches.getFirst();
  }

  /** Returns what all spellings of a name share. By way of capitals, in which ß is SS. */
  public static String inAnyCase(String name) {
    return name.toUpperCase(Locale.ROOT).toLowerCase(Locale.ROOT);
  }
}
