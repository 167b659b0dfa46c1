package dev.tidemark.engine.internal.store;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import dev.tidemark.api.schema.Names;
import dev.tidemark.api.schema.TableName;
import dev.tidemark.api.schema.TableSchema;
import dev.tidemark.api.schema.ValueKind;
import dev.tidemark.engine.internal.hash.Hashes;
import dev.tidemark.engine.value.Conversions;
import java.net.URLDecoder;
import java.net.URLEncoder;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * The names that a table's columns have had. A catalog does not tell a renamed column from a new
 * one, so wherever a column may be an old one, it counts as that too.
 *
 * @param present its columns, in order
 * @param gone the names that it has had and no longer has
 */
public record ColumnHistory(TableName table, List<Entry> present, List<String> gone) {
  static ColumnHistory of(TableSchema table) {
    return new ColumnHistory(
        table.name(),
        table.columns().stream()
            .map(column -> new Entry(column.name(), column.kind(), "", Set.of()))
            .toList(),
        List.of());
  }

  /** Returns the history once the table is as given. */
  ColumnHistory upTo(TableSchema now) {
    ColumnHistory fresh = of(now);
    List<Entry> vanished =
        present.stream().filter(old -> fresh.find(old.name()).isEmpty()).toList();
    List<Entry> next = new ArrayList<>();
    for (Entry column : fresh.present) {
      // A new column may be any that has gone: renamed, given another type, or copied and dropped.
      next.add(
          find(column.name())
              .map(
                  old -> new Entry(column.name(), column.kind(), old.renamedFrom(), old.formerly()))
              .orElseGet(() -> vanished.stream().reduce(column, Entry::succeeding)));
    }
    // A renamed column keeps its place, even if a new one has taken its name.
    for (int was = 0, is = 0; was < present.size() && is < next.size(); ) {
      Entry old = present.get(was);
      Entry column = next.get(is);
      boolean inItsPlace =
          find(column.name()).isEmpty() && Conversions.possible(column.kind(), old.kind());
      if (inItsPlace) {
        boolean renamed = vanished.contains(old) && column.kind() == old.kind();
        next.set(
            is,
            new Entry(
                column.name(),
                column.kind(),
                renamed ? old.name() : "",
                column.succeeding(old).formerly()));
      }
      boolean paired = inItsPlace || old.name().equalsIgnoreCase(column.name());
      was += paired || vanished.contains(old) ? 1 : 0;
      is += paired || !vanished.contains(old) ? 1 : 0;
    }
    return new ColumnHistory(
        table,
        next,
        Stream.concat(gone.stream(), vanished.stream().map(Entry::name))
            .filter(name -> fresh.find(name).isEmpty())
            .toList());
  }

  private Optional<Entry> find(String name) {
    return Names.matching(name, present, Entry::name).stream().findFirst();
  }

  /** Returns whether a column has or had the name, in any letter case. */
  public boolean hasHad(String name) {
    return find(name).isPresent() || !Names.matching(name, gone, each -> each).isEmpty();
  }

  /** Returns the name of the column whose place and kind this one has taken, or else its own. */
  public String earlierName(String column) {
    return find(column).map(Entry::renamedFrom).filter(name -> !name.isEmpty()).orElse(column);
  }

  /** Returns whether a name has gone, and a column of its kind has taken its place. */
  public boolean hasRenamed(String name) {
    return find(name).isEmpty() && !Names.matching(name, present, Entry::renamedFrom).isEmpty();
  }

  /** Returns the columns that may once have had any of these names. */
  List<String> successorsOf(List<String> names) {
    return present.stream()
        .filter(column ->
            names.stream()
                .anyMatch(name -> !Names.matching(name, column.formerly(), each -> each).isEmpty()))
        .map(Entry::name)
        .toList();
  }

  /** Returns needs in which a column that was ignored still is, whatever it is called now. */
  CaptureNeeds underPresentNames(CaptureNeeds needs) {
    Set<Integer> ignored = new HashSet<>(needs.ignored());
    present.stream()
        .filter(column ->
            column.formerly().stream()
                .anyMatch(name -> needs.ignored().contains(Hashes.id(name)) && gone.contains(name)))
        .forEach(column -> ignored.add(Hashes.id(column.name())));
    Set<Integer> excluded =
        present.stream()
            .map(column -> Hashes.id(column.name()))
            .filter(id -> ignored.contains(id) || needs.excluded().contains(id))
            .collect(toSet());
    return new CaptureNeeds(needs.filtered(), ignored, excluded, needs.merged());
  }

  /** Returns letters, digits and a few signs, which a script can hold as they are. */
  public String text() {
    Stream<List<String>> columns =
        present.stream()
            .map(column ->
                Stream.concat(
                        Stream.of(column.name(), column.kind().name(), column.renamedFrom()),
                        column.formerly().stream().sorted())
                    .toList());
    return Stream.concat(Stream.of(List.of(table.schema(), table.name()), gone), columns)
        .map(words ->
            words.stream().map(word -> URLEncoder.encode(word, UTF_8) + ",").collect(joining()))
        .collect(joining("/"));
  }

  static ColumnHistory parse(String text) {
    List<List<String>> parts = Stream.of(text.split("/", -1)).map(ColumnHistory::words).toList();
    List<Entry> present =
        parts.stream()
            .skip(2)
            .map(words ->
                new Entry(
                    words.get(0),
                    ValueKind.valueOf(words.get(1)),
                    words.get(2),
                    Set.copyOf(words.subList(3, words.size()))))
            .toList();
    return new ColumnHistory(
        new TableName(parts.get(0).get(0), parts.get(0).get(1)), present, parts.get(1));
  }

  private static List<String> words(String part) {
    String[] words = part.split(",", -1);
    return Stream.of(words)
        .limit(words.length - 1L)
        .map(word -> URLDecoder.decode(word, UTF_8))
        .toList();
  }

  /**
   * A column.
   *
   * @param renamedFrom the column whose place and kind it has taken, or empty
   * @param formerly all names that it may have had
   */
  public record Entry(String name, ValueKind kind, String renamedFrom, Set<String> formerly) {
    Entry succeeding(Entry old) {
      return new Entry(
          name,
          kind,
          renamedFrom,
          Stream.of(formerly, old.formerly, Set.of(old.name))
              .flatMap(Set::stream)
              .collect(toSet()));
    }
  }
}
