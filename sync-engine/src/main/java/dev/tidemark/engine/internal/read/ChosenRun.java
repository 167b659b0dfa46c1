package dev.tidemark.engine.internal.read;

import static java.util.stream.Collectors.toSet;

import dev.tidemark.api.protocol.RowChoice;
import dev.tidemark.engine.internal.hash.RowKey;
import dev.tidemark.engine.internal.slice.Standing;
import dev.tidemark.engine.internal.store.RowVersion;
import dev.tidemark.engine.value.MisfitException;
import java.sql.SQLException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The state of the rows that were asked for by their keys. */
final class ChosenRun implements Run {
  private static final int PAGE = 4096;

  private final SourceTable table;
  private final RowFetcher fetcher;
  private final Deque<RowKey> keys = new ArrayDeque<>();
  private final Deque<RowKey> hidden = new ArrayDeque<>();

  /**
   * @param slice the rows within the filter, if there is one; nothing is told of the others
   */
  ChosenRun(SourceTable table, RowChoice.WithKeys choice, @Nullable SliceNews slice) {
    this.table = table;
    this.fetcher = new RowFetcher(table);
    Set<RowKey> visible =
        slice == null ? null : slice.rows.stream().map(Standing::key).collect(toSet());
    choice.keys().stream()
        .flatMap(key -> asHeldHere(key).stream())
        .distinct()
        .forEach(key -> (visible == null || visible.contains(key) ? keys : hidden).add(key));
  }

  private Optional<RowKey> asHeldHere(List<Object> key) {
    List<Object> fitted = new ArrayList<>();
    try {
      for (Object value : key) {
        fitted.add(table.rows.all().mappings().get(fitted.size()).fit(value));
      }
      return Optional.of(table.keyOf(fitted));
    } catch (MisfitException e) {
      return Optional.empty(); // No row can have it here, so there is nothing to tell.
    }
  }

  @Override
  public SourceTable table() {
    return table;
  }

  @Override
  public long estimateRows() {
    return (long) keys.size() + hidden.size();
  }

  @Override
  public boolean hasNext() {
    return estimateRows() > 0 || fetcher.hasNext();
  }

  @Override
  public void next(Sink sink) throws SQLException {
    if (!hidden.isEmpty()) {
      sink.add(table.absence(hidden.remove(), null));
      return;
    }
    if (!fetcher.hasNext()) {
      List<RowKey> page = keys.stream().limit(PAGE).toList();
      @Nullable RowVersion[] stored =
          table.tracked.versions().find(table.snapshot.connection(), page);
      Map<RowKey, RowVersion> overlay = table.snapshot.overlay(table.tracked);
      for (RowVersion version : stored) {
        RowKey key = keys.remove();
        fetcher.add(key, overlay.containsKey(key) ? overlay.get(key) : version);
      }
    }
    fetcher.next(sink);
  }

  @Override
  public List<@Nullable Object> positionOf(Item item) {
    return List.of();
  }
}
