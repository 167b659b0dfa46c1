package dev.tidemark.cli;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A table for a person to read: names on the left, and the other columns aligned right. */
final class Grid {
  private final List<List<String>> rows = new ArrayList<>();

  Grid(String... headings) {
    rows.add(List.of(headings));
  }

  void add(Object... cells) {
    rows.add(
        Stream.of(cells)
            .map(cell ->
                cell instanceof Long n ? String.format(Locale.ROOT, "%,d", n) : cell.toString())
            .toList());
  }

  /** Returns the headings and the rows, or nothing if there are no rows. */
  List<String> lines() {
    List<String> formats =
        IntStream.range(0, rows.getFirst().size())
            .mapToObj(column -> (column == 0 ? "%-" : "%") + width(column) + "s")
            .toList();
    String format = String.join("  ", formats);
    return rows.size() == 1
        ? List.of()
        : rows.stream().map(row -> format.formatted(row.toArray())).toList();
  }

  private int width(int column) {
    return rows.stream().mapToInt(row -> row.get(column).length()).max().orElseThrow();
  }
}
