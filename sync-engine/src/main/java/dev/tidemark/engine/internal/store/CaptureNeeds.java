package dev.tidemark.engine.internal.store;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import dev.tidemark.engine.internal.hash.Hashes;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/**
 * What a table's scopes ask of its triggers. Columns are given by the ids of their names.
 *
 * @param filtered the columns that filters read, whose earlier values must be kept
 * @param ignored the columns that no scope syncs
 * @param excluded the columns that some scope leaves out
 * @param merged whether it must be known which columns a write changed
 */
public record CaptureNeeds(
    Set<Integer> filtered, Set<Integer> ignored, Set<Integer> excluded, boolean merged) {
  public static final CaptureNeeds PLAIN = new CaptureNeeds(Set.of(), Set.of(), Set.of(), false);

  public CaptureNeeds {
    // A change that is logged may still be none of some scope's business.
    merged |= !ignored.containsAll(excluded);
  }

  public static CaptureNeeds of(
      Collection<String> filtered, Collection<String> excluded, boolean merged) {
    Set<Integer> read = filtered.stream().map(Hashes::id).collect(toSet());
    Set<Integer> out = excluded.stream().map(Hashes::id).collect(toSet());
    return new CaptureNeeds(
        read, out.stream().filter(id -> !read.contains(id)).collect(toSet()), out, merged);
  }

  /** Returns what serves both. */
  public CaptureNeeds and(CaptureNeeds other) {
    return new CaptureNeeds(
        Stream.concat(filtered.stream(), other.filtered.stream()).collect(toSet()),
        ignored.stream().filter(other.ignored::contains).collect(toSet()),
        Stream.concat(excluded.stream(), other.excluded.stream()).collect(toSet()),
        merged || other.merged);
  }

  /** Returns letters and digits, which a script can hold as they are. */
  public String text() {
    Stream<String> columns =
        Stream.of(
                filtered.stream().map(id -> "f" + id),
                ignored.stream().map(id -> "i" + id),
                excluded.stream().map(id -> "x" + id))
            .flatMap(words -> words);
    return Stream.concat(Stream.of(merged ? "m" : "r"), columns.sorted()).collect(joining(" "));
  }

  static CaptureNeeds parse(String text) {
    List<String> words = List.of(text.split(" ", -1));
    return new CaptureNeeds(ids(words, 'f'), ids(words, 'i'), ids(words, 'x'), words.contains("m"));
  }

  private static Set<Integer> ids(List<String> words, char kind) {
    return words.stream()
        .filter(word -> word.charAt(0) == kind)
        .map(word -> Integer.valueOf(word.substring(1)))
        .collect(toSet());
  }
}
