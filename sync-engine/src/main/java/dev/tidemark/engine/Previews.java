package dev.tidemark.engine;

import dev.tidemark.api.Side;
import dev.tidemark.api.SyncPreview;
import dev.tidemark.api.protocol.Additions;
import dev.tidemark.api.protocol.ApplyRequest;
import dev.tidemark.engine.internal.plan.TablePair;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** Says what a sync would do. */
final class Previews {
  private Previews() {}

  static SyncPreview of(Call call) {
    Link link = new Handshake(call).look();
    List<TablePair> steady =
        link.plan().pairs().stream()
            .filter(pair -> link.isReady() && !link.needsMoreThanChanges(pair))
            .toList();
    Map<String, Long> uploads = waiting(call, link, Side.REMOTE, steady);
    Map<String, Long> downloads = waiting(call, link, Side.LOCAL, steady);
    return new SyncPreview(
        call.scope().name(),
        preparations(link),
        steady.stream()
            .map(TablePair::name)
            .map(name ->
                new SyncPreview.Table(
                    name, uploads.getOrDefault(name, 0L), downloads.getOrDefault(name, 0L)))
            .toList());
  }

  private static Map<String, Long> waiting(
      Call call, Link link, Side receiver, List<TablePair> steady) {
    List<TablePair> pairs = steady.stream().filter(pair -> pair.travelsTo(receiver)).toList();
    Map<String, Long> rows = new HashMap<>();
    if (!pairs.isEmpty()) {
      new Transfer(
              link, receiver, pairs, ApplyRequest.Purpose.CHANGES, call.settings(), call.clock())
          .peek((pair, change) -> rows.merge(pair.name(), 1L, Long::sum));
    }
    return rows;
  }

  /** Returns all that a sync has to do besides moving changes. */
  static List<String> preparations(Link link) {
    List<String> steps = new ArrayList<>();
    for (Side side : Side.values()) {
      String where = " at the " + side.name().toLowerCase(Locale.ROOT) + " side.";
      Additions missing = link.plan().missingAt(side);
      missing
          .tables()
          .forEach(
              table -> steps.add("Table " + table.name() + " is to be created and loaded" + where));
      missing
          .columns()
          .forEach((table, columns) ->
              columns.forEach(column ->
                  steps.add(
                      "Column "
                          + column.name()
                          + " of table "
                          + table
                          + " is to be added and filled"
                          + where)));
      if (link.end(side).state().mark() == null) {
        steps.add("Tracking is to be set up" + where);
      }
    }
    link.plan().pairs().stream()
        .filter(pair -> link.isReady() && link.needsMoreThanChanges(pair))
        .forEach(pair -> steps.add("Table " + pair.name() + " is to be compared or loaded whole."));
    return steps;
  }
}
