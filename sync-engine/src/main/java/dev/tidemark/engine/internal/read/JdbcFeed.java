package dev.tidemark.engine.internal.read;

import static java.util.Objects.requireNonNull;

import dev.tidemark.api.protocol.Batch;
import dev.tidemark.api.protocol.ChangeFeed;
import dev.tidemark.api.protocol.Deadline;
import dev.tidemark.api.protocol.FeedHeader;
import dev.tidemark.api.protocol.Mark;
import dev.tidemark.api.protocol.ReadRequest;
import dev.tidemark.api.protocol.Share;
import dev.tidemark.api.schema.TableName;
import dev.tidemark.engine.internal.hash.Hashes;
import dev.tidemark.engine.internal.slice.Past;
import dev.tidemark.engine.internal.slice.SliceSearch;
import dev.tidemark.engine.internal.store.Database;
import dev.tidemark.engine.internal.store.KnownSchema;
import dev.tidemark.engine.internal.store.Peer;
import dev.tidemark.engine.internal.store.Peers;
import dev.tidemark.engine.internal.store.Session;
import dev.tidemark.engine.internal.store.TrackedTable;
import java.sql.SQLException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.ObjIntConsumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Cuts the runs of one snapshot into batches. */
public final class JdbcFeed implements ChangeFeed {
  private final Database database;
  private final Snapshot snapshot;
  private final Deadline deadline;
  private final long batchBytes;
  private final boolean endsEmpty;
  private final long feedHash;
  private final FeedHeader header;
  private final Deque<FeedPlan.Step> steps;
  private final Deque<Run.Item> unsent = new ArrayDeque<>();

  private JdbcFeed(
      Database database,
      Snapshot snapshot,
      List<TrackedTable> tracked,
      ReadRequest request,
      Deadline deadline)
      throws SQLException {
    this.database = database;
    this.snapshot = snapshot;
    this.deadline = deadline;
    this.batchBytes = request.batchBytes();
    this.endsEmpty = request.allOrNothing() && snapshot.sealsBehind();
    List<SourceTable> tables = new ArrayList<>();
    List<FeedHeader.Table> states = new ArrayList<>();
    for (TrackedTable table : tracked) {
      SourceTable source = new SourceTable(tables.size(), table, snapshot, request);
      tables.add(source);
      states.add(source.header());
    }
    Mark mark = snapshot.ledger().mark();
    this.feedHash =
        Hashes.of(
            mark.replica()
                + " "
                + request.tables().stream().map(ReadRequest.Table::selection).toList());
    Peer peer =
        database
            .ledgers()
            .peers()
            .read(snapshot.connection(), Peers.Role.SOURCE, request.receiver());
    this.steps =
        FeedPlan.of(
            tables,
            slicesOf(tables, request),
            ResumePoint.parse(request.resumePoint(), feedHash),
            peer);
    long estimate = 0;
    for (FeedPlan.Step step : steps) {
      estimate += step.run().estimateRows();
    }
    this.header = new FeedHeader(mark, states, estimate);
  }

  private Map<SourceTable, SliceNews> slicesOf(List<SourceTable> tables, ReadRequest request)
      throws SQLException {
    Map<TableName, Share> shares = snapshot.schema().view(request.scope()).schema().shares();
    Map<Long, SliceSearch> searches = new HashMap<>();
    Map<SourceTable, SliceNews> slices = new HashMap<>();
    for (SourceTable table : tables) {
      if (shares.get(table.tracked.name()) == Share.FEWER_ROWS) {
        deadline.check();
        long since =
            table.request.heldKeys() != null || table.wantsEveryRow()
                ? Past.UNASKED
                : table.request.cursor();
        Past past = new Past(since, database.ledgers().trail(), snapshot::overlay);
        SliceSearch search =
            searches.computeIfAbsent(
                since,
                _ ->
                    new SliceSearch(
                        snapshot.connection(), snapshot.schema(), request.scope(), past));
        slices.put(table, new SliceNews(table, search, request.receiver()));
      }
    }
    return slices;
  }

  public static JdbcFeed open(Database database, ReadRequest request, Deadline deadline) {
    KnownSchema schema = database.schema();
    List<TrackedTable> tables =
        request.tables().stream().map(table -> schema.table(table.selection().table())).toList();
    // A slice may depend on tables that the pass does not send, and they must be sealed too.
    Stream<TrackedTable> filtered =
        schema.view(request.scope()).slices().keySet().stream().map(schema::table);
    List<TrackedTable> sealed = Stream.concat(tables.stream(), filtered).distinct().toList();
    try {
      Snapshot snapshot =
          Snapshot.open(
              database,
              schema,
              sealed,
              (i, table) ->
                  i < tables.size() && SourceTable.needsBaseline(request.tables().get(i), table),
              deadline);
      try {
        JdbcFeed feed = new JdbcFeed(database, snapshot, tables, request, deadline);
        if (!request.allOrNothing()) {
          snapshot.awaitSeal();
        }
        return feed;
      } catch (SQLException | RuntimeException | Error e) {
        Session.closeAfter(e, snapshot);
        throw e;
      }
    } catch (SQLException e) {
      throw database.failure("read changes", e);
    }
  }

  @Override
  public FeedHeader header() {
    return header;
  }

  @Override
  public Batch next() {
    try {
      return nextBatch();
    } catch (SQLException e) {
      throw database.failure(
          steps.isEmpty()
              ? "end a read"
              : "read table " + steps.element().run().table().tracked.name(),
          e);
    }
  }

  private Batch nextBatch() throws SQLException {
    List<Batch.Section> sections = new ArrayList<>();
    long bytes = 0;
    FeedPlan.Step step = null;
    Run.Item last = null;
    while (fill() && (last == null || bytes + unsent.element().bytes() <= batchBytes)) {
      if (!steps.element().equals(step)) {
        step = steps.element();
        sections.add(new Batch.Section(step.run().table().position, new ArrayList<>()));
      }
      last = unsent.remove();
      bytes += last.bytes();
      sections.getLast().changes().add(last.change());
    }
    // An empty last batch waits for the seal, so that the receiver can start on these rows.
    if (steps.isEmpty() && !(endsEmpty && last != null)) {
      snapshot.awaitSeal();
      // The receiver may take a while yet, and has no more use for the snapshot.
      snapshot.close();
      return new Batch(sections, bytes, null, true);
    }
    return new Batch(
        sections, bytes, resumePoint(requireNonNull(step), requireNonNull(last)), false);
  }

  /** Visits all changes, each with the position of its table, without making batches of them. */
  void forEach(ObjIntConsumer<Run.Item> visitor) {
    for (FeedPlan.Step step : steps) {
      Run run = step.run();
      try {
        while (run.hasNext()) {
          deadline.check();
          run.next(item -> visitor.accept(item, run.table().position));
        }
      } catch (SQLException e) {
        throw database.failure("read table " + run.table().tracked.name(), e);
      }
    }
  }

  /** Reads on until a change is at hand, and returns false at the end of the feed. */
  private boolean fill() throws SQLException {
    while (unsent.isEmpty() && !steps.isEmpty()) {
      Run run = steps.element().run();
      if (run.hasNext()) {
        deadline.check();
        run.next(unsent::add);
      } else {
        steps.remove();
      }
    }
    return !unsent.isEmpty();
  }

  private @Nullable String resumePoint(FeedPlan.Step step, Run.Item last) {
    if (step.number() == FeedPlan.CATCH_UP) {
      return null;
    }
    Run run = step.run();
    long tick = header.source().tick();
    return new ResumePoint(
            feedHash, tick, step.number(), run instanceof TableRun, run.positionOf(last))
        .text();
  }

  @Override
  public void close() {
    try {
      snapshot.close();
    } catch (SQLException e) {
      throw database.failure("end a read", e);
    }
  }
}
