package dev.tidemark.engine.internal.read;

import dev.tidemark.api.Knowledge;
import dev.tidemark.api.ReplicaId;
import dev.tidemark.api.protocol.Change;
import dev.tidemark.api.protocol.FeedHeader;
import dev.tidemark.api.protocol.ReadRequest;
import dev.tidemark.api.protocol.RowChoice;
import dev.tidemark.api.protocol.Unchanged;
import dev.tidemark.api.protocol.Version;
import dev.tidemark.engine.dialect.SqlTable;
import dev.tidemark.engine.internal.hash.Buckets;
import dev.tidemark.engine.internal.hash.Hashes;
import dev.tidemark.engine.internal.hash.RowKey;
import dev.tidemark.engine.internal.slice.EarlierVersion;
import dev.tidemark.engine.internal.store.ColumnEdits;
import dev.tidemark.engine.internal.store.RowVersion;
import dev.tidemark.engine.internal.store.TableLedger;
import dev.tidemark.engine.internal.store.TrackedTable;
import dev.tidemark.engine.value.Values;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** One table of a feed: which of its rows the receiver lacks, and how they are put. */
final class SourceTable {
  private static final int LARGE_VALUE = 1024;

  final int position;
  final TrackedTable tracked;
  final SqlTable rows;
  final Snapshot snapshot;
  final ReadRequest.Table request;
  final long pageBytes;
  private final ReplicaId receiver;
  private final Version baselineVersion;
  private final RowChoice.InBuckets chosenBuckets;
  private final Buckets buckets;
  private final Set<Integer> columns;
  private final boolean omitsValues;
  private FeedHeader.@Nullable Baseline offer;

  SourceTable(int position, TrackedTable tracked, Snapshot snapshot, ReadRequest read) {
    this.position = position;
    this.tracked = tracked;
    this.snapshot = snapshot;
    this.request = read.tables().get(position);
    this.rows = tracked.rows(request.selection().columns());
    this.columns = EarlierVersion.columnsBehind(tracked, request.selection().columns());
    this.pageBytes = read.batchBytes();
    this.receiver = read.receiver();
    this.baselineVersion = Version.baseline(ledger().baseline);
    this.omitsValues = !read.wholeRows() && tracked.needs().merged() && request.cursor() > 0;
    this.chosenBuckets =
        request.choice() instanceof RowChoice.InBuckets some ? some : RowChoice.InBuckets.all();
    this.buckets = new Buckets(rows.key().size());
  }

  static boolean needsBaseline(ReadRequest.Table request, TableLedger table) {
    return !wantsEveryRow(request)
        && table.baselineTick > request.cursor()
        && !request.knowledge().covers(table.baseline);
  }

  private static boolean wantsEveryRow(ReadRequest.Table request) {
    return request.wanted() == ReadRequest.Wanted.EVERY_ROW
        || request.wanted() == ReadRequest.Wanted.EVERY_ROW_AND_PARKED;
  }

  boolean wantsEveryRow() {
    return wantsEveryRow(request);
  }

  /** Returns whether the receiver can be relied on to hold the rows that it sent. */
  boolean skipsEchoes() {
    return request.wanted() == ReadRequest.Wanted.NEWS;
  }

  RowKey keyOf(List<Object> key) {
    return tracked.key(rows.key().pick(key.toArray()));
  }

  TableLedger ledger() {
    return snapshot.ledger().of(tracked);
  }

  /** Returns the table's part of the header. */
  FeedHeader.Table header() {
    if (needsBaseline(request, ledger())) {
      offer = new FeedHeader.Baseline(ledger().baseline, ledger().baselineTick, chosenBuckets);
    }
    return new FeedHeader.Table(
        snapshot.ledger().knowledge(ledger()),
        ledger().forgotten,
        ledger().forgottenTick,
        ledger().droppedTick,
        offer);
  }

  /** Returns whether the whole table must be walked, since baseline rows are in no index. */
  boolean sendsBaselineRows() {
    return wantsEveryRow() || (offer != null && !chosenBuckets.chosen().isEmpty());
  }

  boolean isNews(RowVersion latest) {
    RowVersion version = latest.seenThrough(columns);
    return wantsEveryRow()
        || (version.tick() > request.cursor()
            && !(skipsEchoes() && receiver.equals(version.cameFrom()))
            // A row can leave a slice and come back with no new write, which Knowledge cannot show.
            && (ledger().partial || !request.knowledge().covers(version.version().vector())));
  }

  /** Returns whether a row, or the key that starts it, is in a bucket that was asked for. */
  boolean isChosen(@Nullable Object[] row) {
    return buckets.isIn(chosenBuckets, row);
  }

  /** Returns whether so few rows are asked for that it pays to look for their keys first. */
  boolean choosesFew() {
    return 2 * chosenBuckets.chosen().cardinality() < chosenBuckets.buckets();
  }

  /** Returns the statements that read the key alone, in the order of the selection. */
  SqlTable keys() {
    return tracked.rows(request.selection().columns().subList(0, rows.key().size()));
  }

  /** Returns a key in the order of the selection. */
  @Nullable Object[] selected(RowKey key) {
    @Nullable Object[] values = new Object[rows.key().size()];
    for (int i = 0; i < values.length; i++) {
      values[rows.key().position(i)] = key.values()[i];
    }
    return values;
  }

  /** Says that there is no such row. */
  Run.Item absence(RowKey key, @Nullable RowVersion version) {
    Change change =
        new Change(
            version == null ? baselineVersion : version.version(),
            true,
            Arrays.asList(selected(key)));
    return new Run.Item(change, version, Values.sizeOf(key.values()));
  }

  /**
   * Returns a live row as it is sent.
   *
   * @param held whether the receiver is likely to have an earlier state of it
   */
  Run.Item item(@Nullable Object[] row, @Nullable RowVersion version, boolean held) {
    @Nullable Object[] sent =
        omitsValues && held && version != null ? withoutUnchanged(row, version.version()) : row;
    Change change =
        new Change(
            version == null ? baselineVersion : version.version(), false, Arrays.asList(sent));
    return new Run.Item(change, version, Values.sizeOf(sent));
  }

  private @Nullable Object[] withoutUnchanged(@Nullable Object[] row, Version version) {
    Knowledge seen =
        request
            .knowledge()
            .with(snapshot.ledger().id, request.cursor())
            .with(receiver, Long.MAX_VALUE);
    @Nullable Object[] sent = row.clone();
    for (int i = rows.key().size(); i < row.length; i++) {
      if (Values.sizeOf(new Object[] {row[i]}) > LARGE_VALUE
          && ColumnEdits.lastEdit(version, request.selection().columns().get(i)).isKnownTo(seen)) {
        sent[i] = new Unchanged(Hashes.ofValue(row[i]));
      }
    }
    return sent;
  }

  Change tombstone(RowVersion version) {
    return new Change(version.version(), true, Arrays.asList(selected(version.key())));
  }
}
