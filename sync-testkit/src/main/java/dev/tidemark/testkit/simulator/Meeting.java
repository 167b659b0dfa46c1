package dev.tidemark.testkit.simulator;

import dev.tidemark.api.ApplyMode;
import dev.tidemark.api.Conflict;
import dev.tidemark.api.ConflictResolver;
import dev.tidemark.api.Resolution;
import dev.tidemark.api.StoreException;
import dev.tidemark.api.SyncProvider;
import dev.tidemark.api.SyncResult;
import dev.tidemark.api.protocol.ApplyRequest;
import dev.tidemark.api.protocol.Batch;
import dev.tidemark.api.protocol.Change;
import dev.tidemark.api.protocol.ChangeFeed;
import dev.tidemark.api.protocol.Receipt;
import dev.tidemark.api.protocol.Replica;
import dev.tidemark.engine.SyncOrchestrator;
import dev.tidemark.testkit.FaultyLink;
import java.time.Duration;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;

/**
 * One sync of a history. It breaks a pass, lets the hosts write meanwhile, and tells the oracle
 * what each pass did.
 *
 * <p>All of it happens on one thread, so that a history can be repeated. A host therefore commits
 * just before the sync would wait for it, and does not write while it would wait for the sync.
 */
final class Meeting {
  private static final Duration TIME_OUT = Duration.ofMinutes(1);

  private final World world;
  private final Line.Sync sync;
  private final Oracle oracle;
  private final Trace trace;
  private final Map<Conflict, Resolution> asked = new LinkedHashMap<>();
  private Sight source = new Sight();
  private int passes;
  private int moments;
  private int sealStatements;

  Meeting(World world, Line.Sync sync, Oracle oracle, Trace trace) {
    this.world = world;
    this.sync = sync;
    this.oracle = oracle;
    this.trace = trace;
  }

  /** Returns the result, or empty if the sync broke as it was meant to. */
  Optional<SyncResult> run() {
    SyncOrchestrator orchestrator =
        SyncOrchestrator.between(
                watched(sync.local(), world.node(sync.local()).provider),
                watched(sync.remote(), world.remoteOf(sync)))
            .withConflictResolver(recording(sync.policy().resolver(world::freshValue)))
            .withDirection(sync.direction())
            .withApplyMode(sync.mode())
            .withTimeout(TIME_OUT);
    try {
      return Optional.of(
          (sync.tinyBatches() ? orchestrator.withBatchBytes(1) : orchestrator)
              .synchronize(world.schema().scope(sync.scope())));
    } catch (StoreException e) {
      if (!FaultyLink.MESSAGE.equals(e.getMessage())) {
        throw e;
      }
      trace.count(Event.BROKEN_PASS);
      trace.note("  the link breaks");
      return Optional.empty();
    }
  }

  private SyncProvider watched(int number, SyncProvider provider) {
    Node node = world.node(number);
    node.makeWay();
    return Spy.answers(
        SyncProvider.class,
        provider,
        Replica.class,
        replica -> new WatchedReplica(node, replica, this));
  }

  private ConflictResolver recording(ConflictResolver resolver) {
    return conflict -> asked.computeIfAbsent(conflict, resolver::resolve);
  }

  void prepare(Node node, Runnable work) {
    node.host.end(true);
    work.run();
    node.host.provisioned(world.schema().tablesOf(sync.scope()));
    trace.note(
        "  "
            + node.number
            + " is provisioned as "
            + node.provider.replica().identity().orElseThrow());
  }

  ChangeFeed read(Node node, Supplier<ChangeFeed> work) {
    moment(anywhere -> true);
    Sight before = oracle.snapshot(node.number);
    if (node.host.isInTransaction()) {
      trace.count(Event.TRANSACTION_OPEN_ACROSS_PASS);
    }
    ChangeFeed feed = node.betweenStatements(() -> commitIfDue(node.host), work);
    source = new Sight(before.certain(), oracle.snapshot(node.number).possible());
    return feed;
  }

  private void commitIfDue(Host host) {
    if (host.isInTransaction() && ++sealStatements == sync.commitAt()) {
      trace.count(Event.COMMIT_DURING_SEAL);
      host.end(true);
    }
  }

  Receipt apply(
      Node node, ApplyRequest request, ChangeFeed feed, Function<ChangeFeed, Receipt> work) {
    moment(anywhere -> true);
    trace.count((request.purpose() == ApplyRequest.Purpose.RECALL) ? Event.RECOVERY : Event.PASS);
    trace.note(
        "  %s to %d, %s: %s"
            .formatted(
                (request.purpose() == ApplyRequest.Purpose.RECALL) ? "recall" : "pass",
                node.number,
                request.mode(),
                feed.header().tables()));
    Arrival arrival =
        new Arrival(node, request, passes++ == sync.pass() ? sync.fault() : Line.Fault.NONE);
    oracle.offer(source, node.number, arrival::covers);
    Receipt receipt;
    try {
      receipt = work.apply(new WatchedFeed(feed, arrival::handOver));
    } finally {
      oracle.settled(node.number, asked, node.newlyLogged());
      asked.clear();
    }
    Set<Key> parked = node.parked().keySet();
    if (!parked.isEmpty()) {
      trace.count(Event.PASS_WITH_PARKED_ROWS);
      trace.note("    " + node.number + " has parked " + parked);
    }
    if (request.purpose() == ApplyRequest.Purpose.CHANGES) {
      oracle.deliver(
          sync.local() + sync.remote() - node.number,
          source,
          node.number,
          key -> arrival.covers(key) && !parked.contains(key));
    }
    cutIf(arrival.fault == Line.Fault.LOST_ANSWER);
    return receipt;
  }

  private void moment(Predicate<Line.Write> possible) {
    int now = ++moments;
    world.writeDuringSync(write -> write.during() <= now && possible.test(write));
    world.node(sync.local()).makeWay();
    world.node(sync.remote()).makeWay();
  }

  private static void cutIf(boolean due) {
    if (due) {
      throw new StoreException(FaultyLink.MESSAGE, null, false);
    }
  }

  /** The batches of one pass, as they reach the receiver. */
  private final class Arrival {
    private final Node receiver;
    private final ApplyMode mode;
    private final Line.Fault fault;
    private final List<Table> tables;
    private final boolean retriesParked;
    private final Set<Table> touched = EnumSet.noneOf(Table.class);
    private int batches;

    Arrival(Node receiver, ApplyRequest request, Line.Fault fault) {
      this.receiver = receiver;
      this.mode = request.mode();
      this.fault = fault;
      this.tables =
          request.tables().stream().map(t -> Table.named(t.selection().table().name())).toList();
      receiver.parked().keySet().forEach(key -> touched.add(key.table()));
      this.retriesParked = !touched.isEmpty();
      makeWay();
    }

    boolean covers(Key key) {
      return tables.contains(key.table());
    }

    void handOver(Batch batch) {
      if (mode == ApplyMode.BATCHED && !asked.isEmpty()) {
        // The last batch has committed, so the host may now write on top of its merges.
        oracle.settled(receiver.number, asked, receiver.newlyLogged());
        asked.clear();
      }
      cutIf(fault == Line.Fault.CUT && batches++ == sync.after());
      moment(write -> write.at() != receiver.number || isFree(write.table()));
      for (Batch.Section section : batch.sections()) {
        Table table = tables.get(section.table());
        touched.add(table);
        for (Change change : section.changes()) {
          trace.note("    %s %s %s".formatted(table, change.values(), change.version()));
        }
      }
      makeWay();
    }

    private boolean isFree(Table table) {
      return !receiver.hasOneWriter()
          && ((mode == ApplyMode.BATCHED && !retriesParked)
              || touched.stream().noneMatch(table::sharesLocksWith));
    }

    private void makeWay() {
      if (receiver.host.blocks(touched)) {
        receiver.host.end(true);
      }
    }
  }
}
