package dev.tidemark.engine;

import static java.util.Objects.requireNonNull;

import dev.tidemark.api.RowDifference;
import dev.tidemark.api.Side;
import dev.tidemark.api.protocol.ApplyRequest.Purpose;
import dev.tidemark.api.protocol.Deadline;
import dev.tidemark.api.protocol.RowChoice;
import dev.tidemark.engine.Comparison.Difference;
import dev.tidemark.engine.internal.hash.RowHasher;
import dev.tidemark.engine.internal.hash.RowKey;
import dev.tidemark.engine.internal.plan.TablePair;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.stream.Collectors;

/**
 * Shows a source the rows that only an outdated receiver has. The source learns again which of them
 * it has removed, and then sends those removals like any others.
 */
record Recovery(Link link, Side receiver, Settings settings, Deadline deadline) {

  void run(List<TablePair> pairs) {
    List<TablePair> comparable = pairs.stream().filter(link::canCompare).toList();
    List<TablePair> outdated =
        comparable.stream().filter(pair -> link.isOutdated(receiver, pair)).toList();
    forRowsOnlyAtReceiver(outdated, (pair, rows) -> show(pair, Purpose.RECALL, rows));
    outdated.stream()
        .filter(pair -> link.table(receiver, pair).parkedRows() > 0)
        .forEach(pair -> show(pair, Purpose.RECALL, List.of()));
    forRowsOnlyAtReceiver(
        comparable.stream().filter(pair -> link.missesDroppedRows(receiver, pair)).toList(),
        this::evict);
  }

  /** Without Knowledge, only the receiver can tell which rows the source has once had. */
  private void evict(TablePair pair, List<Difference> rows) {
    RowHasher hasher = new RowHasher(pair.comparedAs());
    Set<RowKey> had =
        link
            .end(receiver)
            .replica()
            .heldKeys(
                pair.selection(receiver), link.end(receiver.other()).mark().replica(), deadline)
            .stream()
            .map(key -> hasher.key(key, key.size()))
            .collect(Collectors.toSet());
    List<Difference> gone = rows.stream().filter(row -> had.contains(row.identity())).toList();
    if (!gone.isEmpty()) {
      show(pair, Purpose.EVICT, gone);
    }
  }

  private void forRowsOnlyAtReceiver(
      List<TablePair> pairs, BiConsumer<TablePair, List<Difference>> action) {
    Map<String, TablePair> whole =
        pairs.stream().collect(Collectors.toMap(TablePair::name, pair -> pair));
    new Comparison(link, settings, deadline)
        .run(
            pairs.stream().map(TablePair::keysOnly).toList(),
            (pair, found) -> {
              List<Difference> extra =
                  found.stream()
                      .filter(row -> row.kind() == RowDifference.Kind.onlyAt(receiver))
                      .toList();
              if (!extra.isEmpty()) {
                action.accept(requireNonNull(whole.get(pair.name())), extra);
              }
            });
  }

  private void show(TablePair pair, Purpose purpose, List<Difference> rows) {
    new Transfer(link, receiver.other(), List.of(pair), purpose, settings, deadline)
        .choosing(new RowChoice.WithKeys(rows.stream().map(Difference::key).toList()))
        .run(_ -> settings.resolver);
  }
}
