package dev.tidemark.cli;

import static java.util.stream.Collectors.joining;

import dev.tidemark.api.LoggedConflict;
import dev.tidemark.api.ParkedRow;
import dev.tidemark.api.Row;
import dev.tidemark.api.RowDifference;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.HexFormat;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Shows conflicts, parked rows and their values to a person. */
final class RowText {
  private static final int LONGEST_VALUE = 80;

  private RowText() {}

  static String of(LoggedConflict conflict) {
    String kind = conflict.kind().name().toLowerCase(Locale.ROOT).replace('_', '-');
    return "#%d %s %s: %s at %s%n  kept: %s%n  lost: %s"
        .formatted(
            conflict.id(),
            conflict.table(),
            of(conflict.key()),
            kind,
            seconds(conflict.loggedAt()),
            orDeleted(conflict.winner()),
            orDeleted(conflict.loser()));
  }

  static String of(ParkedRow parked) {
    return "%s %s: parked at %s%n  reason:     %s%n  incoming:   %s"
            .formatted(
                parked.table(),
                of(parked.key()),
                seconds(parked.parkedAt()),
                parked.reason(),
                orDeleted(parked.row()))
        + parked.blockingRow().map(row -> "%n  blocked by: %s".formatted(of(row))).orElse("");
  }

  static String of(RowDifference row) {
    String how =
        switch (row.kind()) {
          case ONLY_LOCAL -> "only at the local side";
          case ONLY_REMOTE -> "only at the remote side";
          case OTHER_VALUES -> "has other values";
        };
    return row.table() + " " + of(row.key()) + ": " + how;
  }

  /** Returns the whole of a value, as {@code parked discard --key} takes it. */
  static String value(@Nullable Object value) {
    if (value instanceof byte[] bytes) {
      return "0x" + HexFormat.of().formatHex(bytes);
    }
    return value instanceof BigDecimal decimal ? decimal.toPlainString() : String.valueOf(value);
  }

  static String count(long count, String noun) {
    return String.format(Locale.ROOT, "%,d %s%s", count, noun, count == 1 ? "" : "s");
  }

  private static String of(Row row) {
    return IntStream.range(0, row.columns().size())
        .mapToObj(i -> row.columns().get(i) + "=" + brief(value(row.values().get(i))))
        .collect(joining(", ", "(", ")"));
  }

  /** Another replica wrote the value, so it gets no chance to steer this terminal. */
  private static String brief(String value) {
    String start =
        value.length() > LONGEST_VALUE ? value.substring(0, LONGEST_VALUE) + "..." : value;
    return start.replaceAll("\\p{Cc}", " ");
  }

  private static String orDeleted(Optional<Row> row) {
    return row.map(RowText::of).orElse("(deleted)");
  }

  static Instant seconds(Instant time) {
    return time.truncatedTo(ChronoUnit.SECONDS);
  }
}
