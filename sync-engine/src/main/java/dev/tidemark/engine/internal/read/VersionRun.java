package dev.tidemark.engine.internal.read;

import static java.util.Objects.requireNonNull;

import dev.tidemark.engine.internal.hash.RowKey;
import dev.tidemark.engine.internal.store.PageSize;
import dev.tidemark.engine.internal.store.Pager;
import dev.tidemark.engine.internal.store.Peer;
import dev.tidemark.engine.internal.store.RowBudget;
import dev.tidemark.engine.internal.store.RowVersion;
import dev.tidemark.engine.internal.store.VersionTable;
import dev.tidemark.engine.value.Values;
import java.sql.SQLException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A table's deletes or changed rows, in the order in which they were made. */
final class VersionRun implements Run {
  private static final int VERSION_PAGE = 8192;

  private final SourceTable table;
  private final boolean deleted;
  private final PageSize pageSize;
  private final Deque<Pager> stored = new ArrayDeque<>();
  private final List<long[]> slotRanges = new ArrayList<>();
  private final Deque<RowVersion> overlaid = new ArrayDeque<>();
  private final Deque<RowVersion> ready = new ArrayDeque<>();

  /**
   * Starts after a tick or, if there is one, after a position.
   *
   * @param peer names the ticks that hold only the receiver's own rows, which are not even read
   */
  VersionRun(
      SourceTable table,
      boolean deleted,
      long afterTick,
      List<@Nullable Object> position,
      Peer peer) {
    this.table = table;
    this.deleted = deleted;
    this.pageSize = new PageSize(table.rows.schema(), table.pageBytes);
    long storedTick = table.snapshot.storedTick(table.tracked);
    long after = afterTick;
    if (!position.isEmpty()) {
      long slot = (Long) requireNonNull(position.getFirst());
      stored.add(table.tracked.versions().bySlot(position, slot));
      after = slot - RowVersion.slot(0, deleted);
    }
    if (table.skipsEchoes()) {
      addTicks(after, Math.min(storedTick, peer.echoesAfter));
      after = Math.max(after, peer.echoesUpTo);
    }
    addTicks(after, storedTick);
    table.snapshot.overlay(table.tracked).values().stream()
        .filter(version -> version.deleted() == deleted && table.isNews(version))
        .sorted(Comparator.comparing(RowVersion::key))
        .forEach(overlaid::add);
  }

  private void addTicks(long after, long upTo) {
    if (after < upTo) {
      long[] slots = {RowVersion.slot(after, deleted), RowVersion.slot(upTo, deleted)};
      slotRanges.add(slots);
      stored.add(table.tracked.versions().bySlot(List.of(slots[0]), slots[1]));
    }
  }

  @Override
  public SourceTable table() {
    return table;
  }

  @Override
  public long estimateRows() throws SQLException {
    long rows = overlaid.size();
    for (long[] slots : slotRanges) {
      rows += table.tracked.versions().count(table.snapshot.connection(), slots[0], slots[1]);
    }
    return rows;
  }

  @Override
  public boolean hasNext() {
    return !ready.isEmpty() || !stored.isEmpty() || !overlaid.isEmpty();
  }

  @Override
  public void next(Sink sink) throws SQLException {
    List<RowVersion> page = nextVersions(deleted ? VERSION_PAGE : pageSize.rows());
    if (deleted) {
      for (RowVersion version : page) {
        sink.add(
            new Item(table.tombstone(version), version, Values.sizeOf(version.key().values())));
      }
      return;
    }
    List<@Nullable Object @Nullable []> rows =
        RowBudget.findSome(
            table.snapshot.connection(), table.rows, page.stream().map(RowVersion::key).toList());
    for (int i = page.size() - 1; i >= rows.size(); i--) {
      ready.push(page.get(i));
    }
    List<@Nullable Object[]> found = new ArrayList<>();
    for (int i = 0; i < rows.size(); i++) {
      @Nullable Object[] row = rows.get(i);
      RowVersion version = page.get(i);
      // A row can be missing only if it was removed past the triggers, which is not a delete.
      if (row != null && table.tracked.key(table.rows.key().pick(row)).equals(version.key())) {
        found.add(row);
        sink.add(table.item(row, version, true));
      }
    }
    pageSize.learn(found);
  }

  private List<RowVersion> nextVersions(int limit) throws SQLException {
    if (ready.isEmpty() && !stored.isEmpty()) {
      readStored(stored.element());
    }
    Deque<RowVersion> from = ready.isEmpty() && stored.isEmpty() ? overlaid : ready;
    List<RowVersion> page = new ArrayList<>();
    while (page.size() < limit && !from.isEmpty()) {
      page.add(from.remove());
    }
    return page;
  }

  private void readStored(Pager pager) throws SQLException {
    Map<RowKey, RowVersion> overlay = table.snapshot.overlay(table.tracked);
    for (@Nullable Object[] row : pager.next(table.snapshot.connection(), VERSION_PAGE)) {
      RowVersion version = VersionTable.decode(row);
      if (!overlay.containsKey(version.key()) && table.isNews(version)) {
        ready.add(version);
      }
    }
    if (pager.isDone()) {
      stored.remove();
    }
  }

  @Override
  public List<@Nullable Object> positionOf(Item item) {
    RowVersion version = requireNonNull(item.version());
    return List.of(version.slot(), version.key().stored());
  }
}
