package dev.tidemark.testkit.simulator.slices;

import dev.tidemark.api.ConflictKind;
import dev.tidemark.api.LoggedConflict;
import dev.tidemark.api.ParkedRow;
import dev.tidemark.api.Row;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Every write of a history, to be accounted for at its end. */
final class Books {
  private final List<String> stamps = new ArrayList<>();
  private final Map<Object, Object> overwrote = new HashMap<>();
  private final Set<Object> replaced = new HashSet<>();
  private final Map<Long, Integer> inserts = new HashMap<>();
  private final Set<Long> deletes = new HashSet<>();

  private boolean wasRestored;

  void wrote(String stamp, @Nullable Object earlier) {
    stamps.add(stamp);
    if (earlier != null) {
      overwrote.put(stamp, earlier);
      replaced.add(earlier);
    }
  }

  void inserted(long key) {
    inserts.merge(key, 1, Integer::sum);
  }

  void deleted(long key, Row row) {
    deletes.add(key);
    replaced.addAll(row.values());
  }

  /** Notes that a replica has gone back. That excuses only what no other replica holds. */
  void restored(Map<Long, Row> before, Map<Long, Row> after, List<Row> elsewhere) {
    Set<Object> held = new HashSet<>();
    Stream.concat(after.values().stream(), elsewhere.stream())
        .forEach(row -> held.addAll(row.values()));
    before
        .values()
        .forEach(row ->
            row.values().stream().filter(value -> !held.contains(value)).forEach(replaced::add));
    deletes.removeIf(key -> held.contains(key) && !before.containsKey(key));
    wasRestored = true;
  }

  /** Checks that each write is at the hub, or was replaced by a host, or is logged or parked. */
  void audit(Map<Long, Row> atHub, List<LoggedConflict> logged, List<ParkedRow> parked) {
    Set<Object> kept = new HashSet<>(replaced);
    Set<Object> disputed = new HashSet<>();
    atHub.values().forEach(row -> kept.addAll(row.values()));
    for (LoggedConflict conflict : logged) {
      conflict.loser().ifPresent(row -> kept.addAll(row.values()));
      disputed.addAll(conflict.key().values());
      checkOtherColumnsSurvived(conflict);
    }
    for (ParkedRow entry : parked) {
      entry.row().ifPresent(row -> kept.addAll(row.values()));
      disputed.addAll(entry.key().values());
    }
    for (String stamp : stamps) {
      Breach.unless(kept.contains(stamp), "Lost write", stamp);
    }
    for (Long key : deletes) {
      Breach.unless(
          !atHub.containsKey(key) || disputed.contains(key) || inserts.getOrDefault(key, 0) > 1,
          "Lost delete",
          key);
    }
  }

  /** In a merged table, an edit never loses to the very value that it replaced. */
  private void checkOtherColumnsSurvived(LoggedConflict conflict) {
    if (!wasRestored
        && conflict.kind() == ConflictKind.UPDATE_UPDATE
        && Table.of((Long) Objects.requireNonNull(conflict.key().get("id"))).mergesColumns()) {
      for (String column : Table.STAMPED) {
        Object lost = conflict.loser().orElseThrow().get(column);
        Breach.unless(
            !Objects.equals(overwrote.get(lost), conflict.winner().orElseThrow().get(column)),
            "Lost column",
            conflict);
      }
    }
  }
}
