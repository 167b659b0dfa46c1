package dev.tidemark.engine;

import dev.tidemark.api.ApplyMode;
import dev.tidemark.api.ConflictResolver;
import dev.tidemark.api.Side;
import dev.tidemark.api.SyncBusyException;
import dev.tidemark.api.SyncDirection;
import dev.tidemark.api.protocol.ApplyRequest;
import dev.tidemark.api.protocol.Change;
import dev.tidemark.api.protocol.ChangeFeed;
import dev.tidemark.api.protocol.Deadline;
import dev.tidemark.api.protocol.FeedHeader;
import dev.tidemark.api.protocol.ReadRequest;
import dev.tidemark.api.protocol.Receipt;
import dev.tidemark.api.protocol.RowChoice;
import dev.tidemark.api.protocol.Share;
import dev.tidemark.api.protocol.Shelf;
import dev.tidemark.api.protocol.TableState;
import dev.tidemark.api.protocol.ValueNeededException;
import dev.tidemark.api.schema.Column;
import dev.tidemark.api.schema.ColumnType;
import dev.tidemark.api.schema.TableName;
import dev.tidemark.engine.internal.plan.TablePair;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.function.Predicate;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One feed, from its request to its receipt. */
final class Transfer {
  private static final Logger TIMING = LoggerFactory.getLogger("dev.tidemark.timing");

  private final Link link;
  private final Side to;
  private final Link.End source;
  private final Link.End receiver;
  private final List<TablePair> pairs;
  private final ApplyRequest.Purpose purpose;
  private final Settings settings;
  private final Deadline deadline;
  private final ReadRequests requests;
  private final Map<String, RowChoice> choices = new HashMap<>();
  private Predicate<TablePair> listsInserts = pair -> false;

  Transfer(
      Link link,
      Side to,
      List<TablePair> pairs,
      ApplyRequest.Purpose purpose,
      Settings settings,
      Deadline deadline) {
    this.link = link;
    this.to = to;
    this.source = link.end(to.other());
    this.receiver = link.end(to);
    this.pairs = pairs;
    this.purpose = purpose;
    this.settings = settings;
    this.deadline = deadline;
    this.requests =
        new ReadRequests(
            link, to, pairs, purpose, settings.batchBytes, mode() == ApplyMode.ATOMIC, deadline);
  }

  /** Narrows a feed of one table, which is not one of changes, to some rows. */
  Transfer choosing(RowChoice choice) {
    choices.put(pairs.getFirst().name(), choice);
    return this;
  }

  Transfer listingInserts(Predicate<TablePair> tables) {
    listsInserts = tables;
    return this;
  }

  /** Visits the changes that the feed would bring, and applies none. */
  void peek(BiConsumer<TablePair, Change> visitor) {
    try {
      peek(requests.of(choices, true, false), visitor);
    } catch (ValueNeededException e) {
      peek(requests.of(choices, true, true), visitor);
    }
  }

  private void peek(ReadRequest request, BiConsumer<TablePair, Change> visitor) {
    try (ChangeFeed feed = source.replica().read(request, deadline)) {
      Feeds.forEach(feed, deadline, (change, table) -> visitor.accept(pairs.get(table), change));
    }
  }

  Receipt run(Function<TablePair, ConflictResolver> resolvers) {
    if (isChanges()) {
      List<TablePair> compared = pairs.stream().filter(this::compares).toList();
      List<BucketComparison.Outcome> outcomes =
          BucketComparison.compare(link, compared, true, deadline);
      for (int i = 0; i < compared.size(); i++) {
        choices.put(compared.get(i).name(), outcomes.get(i).differing());
      }
    }
    try {
      return run(resolvers, !isChanges());
    } catch (ValueNeededException e) {
      return run(resolvers, true);
    }
  }

  private boolean isChanges() {
    return purpose == ApplyRequest.Purpose.CHANGES;
  }

  private Receipt run(Function<TablePair, ConflictResolver> resolvers, boolean wholeRows) {
    long start = System.nanoTime();
    SyncDirection direction = to == Side.REMOTE ? SyncDirection.UPLOAD : SyncDirection.DOWNLOAD;
    ChangeFeed read = read(requests.of(choices, wholeRows, wholeRows));
    long opened = System.nanoTime();
    FeedHeader header = read.header();
    ProgressMeter meter = new ProgressMeter(direction, pairs, header, settings.progress);
    Receipt receipt;
    try (ChangeFeed feed = new ReadAheadFeed(MappedFeed.of(read, pairs, to), meter, deadline)) {
      checkSourceIsAsPlanned(header);
      receipt = receiver.replica().apply(applyRequest(resolvers), feed, deadline);
    }
    meter.report();
    settings.listener.transferred(link.remote().scope(), direction, meter.rows(), meter.bytes());
    if (isChanges()) {
      List<TableName> tables = pairs.stream().map(pair -> pair.table(to.other()).name()).toList();
      source
          .replica()
          .acknowledge(source.scope(), receiver.mark().replica(), tables, header.source().tick());
    }
    TIMING.debug(
        "{} of {} tables: sealed in {} ms, {} rows moved in {} ms",
        direction,
        pairs.size(),
        TimeUnit.NANOSECONDS.toMillis(opened - start),
        meter.rows(),
        TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - opened));
    return receipt;
  }

  private ChangeFeed read(ReadRequest request) {
    Optional<Shelf> spool = receiver.replica().shelf();
    boolean resumesByPosition =
        isChanges()
            && mode() == ApplyMode.BATCHED
            && pairs.stream().noneMatch(pair -> link.isSlice(to, pair));
    return !resumesByPosition && spool.isPresent()
        ? source.replica().readWhole(request, spool.get(), deadline)
        : source.replica().read(request, deadline);
  }

  private void checkSourceIsAsPlanned(FeedHeader header) {
    boolean same = header.source().replica().equals(source.mark().replica());
    for (int i = 0; same && isChanges() && i < pairs.size(); i++) {
      TableState planned = link.table(to.other(), pairs.get(i));
      FeedHeader.Baseline offer = header.tables().get(i).baseline();
      // Baseline rows that it has gained since were not compared.
      same =
          header.tables().get(i).forgottenTick() == planned.forgottenTick()
              && (offer == null
                  || offer.tick() == planned.baselineTick()
                  || !choices.containsKey(pairs.get(i).name()));
    }
    if (!same) {
      throw new SyncBusyException(
          "The source was cleaned up, loaded or restored while the sync was starting. Try again.",
          null);
    }
  }

  /** Returns whether the two sides' baseline rows are to be compared by their hashes. */
  private boolean compares(TablePair pair) {
    TableState held = link.table(to, pair);
    TableState offered = link.table(to.other(), pair);
    boolean resuming =
        receiver.state().resumePoint() != null && held.baseline().covers(offered.baseline());
    boolean adopts =
        pair.share() == Share.WHOLE || (pair.share() == Share.FEWER_COLUMNS && to == Side.LOCAL);
    return adopts
        && link.canCompare(pair)
        && !link.refills(to, pair)
        && !resuming
        && pair.transforms().isEmpty()
        && held.baselineTick() > 0
        && offered.hasBaselineFor(held);
  }

  private ApplyRequest applyRequest(Function<TablePair, ConflictResolver> resolvers) {
    List<ApplyRequest.Table> tables = new ArrayList<>();
    for (TablePair pair : pairs) {
      // A transformed value is no longer of its source's type.
      List<Column> sent = new ArrayList<>(pair.table(to.other()).columns());
      pair.transforms()
          .keySet()
          .forEach(column -> sent.set(column, pair.table(to).columns().get(column)));
      unsettledColumns(pair).stream()
          .forEach(column -> sent.set(column, sent.get(column).withType(ColumnType.UNSETTLED)));
      tables.add(
          new ApplyRequest.Table(
              pair.selection(to),
              sent,
              pair.share(),
              link.table(to, pair).baselineTick(),
              listsInserts.test(pair),
              resolvers.apply(pair)));
    }
    return new ApplyRequest(
        receiver.scope(),
        receiver.mark().replica(),
        to,
        tables,
        mode(),
        settings.failureLimit,
        purpose,
        link.slice(),
        null);
  }

  /** Returns the columns whose values a backfill has yet to settle, this one aside. */
  private BitSet unsettledColumns(TablePair pair) {
    BitSet columns = new BitSet();
    if (isChanges() || (purpose == ApplyRequest.Purpose.BACKFILL && to == Side.REMOTE)) {
      columns.or(Backfills.columnsDue(link, Side.LOCAL, pair));
    }
    if (isChanges()) {
      columns.or(Backfills.columnsDue(link, Side.REMOTE, pair));
    }
    return columns;
  }

  private ApplyMode mode() {
    return !isChanges() || isFirstLoad() ? ApplyMode.BATCHED : settings.applyMode;
  }

  private boolean isFirstLoad() {
    boolean fillsATable = receiver.state().resumePoint() != null;
    for (TablePair pair : pairs) {
      TableState.Load load = link.table(to, pair).load();
      if (load == TableState.Load.SYNCED) {
        return false;
      }
      fillsATable |=
          (load == TableState.Load.EMPTY || link.isSlice(to, pair))
              && link.table(to.other(), pair).load() != TableState.Load.EMPTY;
    }
    return fillsATable;
  }
}
